"""A file a lesson: each exercise's cases, known mistakes and hints."""
