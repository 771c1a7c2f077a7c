"""What single lessons give a learner to work with: suspects, pytest and game trees."""
