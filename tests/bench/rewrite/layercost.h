#pragma once

/// Prints what the layer adds to a launch that it gives to a rewritten kernel, on the first device.
void measureLayerCost();
