"""What lies above the battlefield: bases, politics, tension and weapons of mass destruction."""
