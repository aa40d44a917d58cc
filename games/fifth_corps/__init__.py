"""Fifth Corps: the Soviet breakthrough at Fulda. Side a is the Warsaw Pact, and side b NATO."""
