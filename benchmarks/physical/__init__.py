"""Scenes for Mitsuba, a path tracer. They share no drawing code with training/."""
