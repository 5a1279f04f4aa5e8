extends Node
## The smallest behaviour tree's one kind of node. As it is, it is a sequence: it runs its children
## in order until one does not succeed. Leaves override [method tick].

enum Status { SUCCESS, FAILURE, RUNNING }


func tick(brain: StealthBrain) -> Status:
	for child: Node in get_children():
		var status: Status = child.tick(brain)
		if status != Status.SUCCESS:
			return status
	return Status.SUCCESS
