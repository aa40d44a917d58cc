"""Clocks that are fair over months: deadlines, vacations, pauses, reminders and time-outs."""
