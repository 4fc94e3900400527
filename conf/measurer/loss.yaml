# The paper's measurer: the base model's loss at each pixel. It is part of Silencer, so nothing is
# built, and every other method runs on the graph as it is.
name: loss
