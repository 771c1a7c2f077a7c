"""The course's content, a file a lesson: each exercise's cases, mistakes and hints."""
