class_name UndocumentedCanary
extends Node

signal silent_signal
## Described.
signal described_signal

const SILENT_CONSTANT = 1

var silent_property = 0
## Refers to [StealthNothing].
var badly_linked = 0


func silent_method():
	pass
