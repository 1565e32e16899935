"""What `local-model` needs to run llama.cpp's server, and to see what its model says."""
