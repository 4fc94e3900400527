name: decoys
_target_: silencer.measurer.Decoys
