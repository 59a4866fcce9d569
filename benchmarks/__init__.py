"""Speed and memory, each as a ratio of two measurements from one run."""
