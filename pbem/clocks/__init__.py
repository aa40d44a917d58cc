"""Keep each side's time, with deadlines, vacations, pauses, reminders and time-outs."""
