"""Arrays to Gram matrices and feature maps. Nothing here sees a Doc."""
