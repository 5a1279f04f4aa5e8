extends "res://support/walking_case.gd"
## Plays chases in which a silent runner breaks sight, and then keeps still in the dark.

## NEAR runs on for 1.5 to 4 s after it was last seen, and FAR for longer than 5.5 s.
## BACK hides near where the chase began.
enum Runner { NEAR, FAR, BACK }

const Building = preload("res://support/building.gd")
const SPEED = 4.5

var building
var _random = RandomNumberGenerator.new()


func build(kind, level_seed, rooms = 7):
	building = Building.new(kind, level_seed, rooms)
	add_child(building)
	add_navigation()
	_random.seed = level_seed
	await seconds(0.3)


func clear():
	for child in get_children():
		child.free()
	await ticks(2)


## The share of `count` such runners that a squad of `size` finds.
func share_found(runner, size, count, preset = "veteran"):
	var outcomes = []
	while outcomes.size() < count:
		var outcome = await _chase(runner, size, preset)
		if outcome != null:
			outcomes.append(outcome)
	return float(outcomes.count(true)) / count


func walk_between(from, to):
	var corners = NavigationServer3D.map_get_path(get_world_3d().navigation_map, from, to, true)
	var way = Curve3D.new()
	way.up_vector_enabled = false
	for corner in corners:
		way.add_point(corner.snapped(Vector3(0, Building.STOREY, 0)))
	return way


## A place that can be stood on, and walked from.
func open_place():
	while true:
		var place = building.any_place(_random)
		if _is_open(place):
			return place


func _is_open(place):
	var nearest = NavigationServer3D.map_get_closest_point(get_world_3d().navigation_map, place)
	var query = PhysicsRayQueryParameters3D.create(place + Vector3.UP * 3, place + Vector3.UP * 0.2)
	return (
		(nearest - place).slide(Vector3.UP).length() < 0.01
		and get_world_3d().direct_space_state.intersect_ray(query).is_empty()
	)


## Where the squad stands, and the runner's way, which leads away from them.
func _plan(runner):
	while true:
		var start = open_place()
		var back = Vector3.BACK.rotated(Vector3.UP, _random.randf() * TAU)
		var posts = [5, 6, 7].map(func(metres): return start + back * metres)
		if not posts.all(_is_open) or is_hidden(start + Vector3.UP, posts[2]):
			continue
		var way = walk_between(start, open_place())
		var length = way.get_baked_length()
		var is_right = length > 32 and length < 48 if runner == Runner.FAR else length < 28
		if length < 12 or not is_right or (way.sample_baked(3) - start).dot(back) > -1:
			continue
		# A way with no corner in it would only waste a chase.
		if not is_hidden(way.sample_baked(length - 6) + Vector3.UP, way.sample_baked(length / 4)):
			continue
		if runner == Runner.BACK:
			var hideout = open_place()
			while hideout.distance_to(posts[2]) > 10:
				hideout = open_place()
			var return_way = walk_between(way.sample_baked(length), hideout)
			for at in return_way.point_count:
				way.add_point(return_way.get_point_position(at))
		return [posts, way]


## Whether the runner was found, or null if the chase was not of the kind that is wanted.
func _chase(runner, size, preset):
	var plan = _plan(runner)
	var way = plan[1]
	var player = add_player(way.sample_baked(0))
	player.collision_layer = 0
	player.target.gait = StealthTarget.GAIT_RUN
	var squad = plan[0].slice(0, size).map(func(post): return add_walker(post, null, preset))
	for guard in squad:
		guard.body.look_at(player.position)
		guard.brain.random_seed = _random.randi() + 1
		guard.brain.search_radius = StealthProfile.preset("veteran").get("brain/search_radius")
	await ticks(2)
	squad.map(func(guard): guard.brain.report_damage(player))
	var is_seen = func(): return squad.any(func(guard): return guard.sensor.can_see(player))
	var metres = 0.0
	var seen_at = 0.0
	while metres < way.get_baked_length():
		metres += SPEED * TICK
		player.position = way.sample_baked(metres)
		await ticks(1)
		seen_at = metres if is_seen.call() else seen_at
	var unseen = (metres - seen_at) / SPEED
	var outcome = null
	if [unseen >= 1.5 and unseen <= 4, unseen > 5.5, unseen > 3][runner]:
		player.target.gait = StealthTarget.GAIT_STILL
		player.target.light_override = 0
		player.target.crouching = _random.randf() < 0.5
		var has_given_up = func(guard): return guard.brain.state < ALERT
		await until(func(): return is_seen.call() or squad.all(has_given_up), 60)
		outcome = is_seen.call()
	squad.map(func(guard): guard.body.free())
	player.free()
	await ticks(1)
	return outcome
