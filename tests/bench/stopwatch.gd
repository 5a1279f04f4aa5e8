extends RefCounted
## CPU time, so that other programs on the machine disturb a benchmark as little as possible.

const THREADS = "/proc/self/task"


## Of every thread, since Jolt has workers. Where there is no /proc it is the time on the wall.
static func cpu_ms():
	if not DirAccess.dir_exists_absolute(THREADS):
		return Time.get_ticks_usec() / 1e3
	return Array(DirAccess.get_directories_at(THREADS)).reduce(
		func(sum, id): return sum + _thread_ms(id), 0.0
	)


## What the process holds in RAM, or 0 where there is no /proc.
static func resident_kb():
	var status = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line = status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int()
	return 0


static func median(values):
	var sorted = values.duplicate()
	sorted.sort()
	return sorted[sorted.size() / 2]


static func _thread_ms(id):
	# The kernel brings a running thread's count up to date only when it sleeps.
	OS.delay_usec(1)
	var file = FileAccess.open(THREADS.path_join(id).path_join("schedstat"), FileAccess.READ)
	return file.get_line().get_slice(" ", 0).to_int() / 1e6 if file else 0.0
