"""Light Division: the US rapid deployment force at Bandar Abbas, against Iran or the Soviet Union."""
