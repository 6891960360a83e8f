"""What kernels know about words beforehand: domain models, synonyms and encoders."""
