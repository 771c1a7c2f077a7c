"""Playing the rounds: who meets whom, the referee, and each bot's process."""
