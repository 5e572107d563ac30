"""PyTorch modules. Every model is inputs, then an encoder, then optional attention, then a CRF."""
