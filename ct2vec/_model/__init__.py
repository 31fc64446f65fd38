"""What training produces: the tree, the matrices, and the model that holds them."""
