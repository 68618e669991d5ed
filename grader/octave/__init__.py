"""Runs MATLAB code in a GNU Octave worker. It knows nothing of trees."""
