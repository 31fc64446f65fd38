"""What takes the training steps: the protocol of a back end, and the devices that follow it."""
