"""What follows the last epoch: learning from a teacher, and tuning vectors for whole texts."""
