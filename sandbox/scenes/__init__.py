"""The scenes model: a miniature FLUX that reads the real t5-small and draws up to four people."""
