extends "res://support/hunt_case.gd"
## How many runners veterans find, for `cargo xtask hunts`.


func test_they_find_those_who_hide_near_by_and_not_those_who_earn_their_escape():
	print("| Level | Near, one guard | Near, three | Far, three | Doubled back, three |")
	var means = [0.0, 0.0, 0.0, 0.0]
	for kind in Building.Kind:
		await build(Building.Kind[kind], 1)
		var shares = [
			await share_found(Runner.NEAR, 1, 30),
			await share_found(Runner.NEAR, 3, 20),
			await share_found(Runner.FAR, 3, 10),
			await share_found(Runner.BACK, 3, 10),
		]
		var percents = shares.map(func(share): return roundi(share * 100))
		print("| %s | %d%% | %d%% | %d%% | %d%% |" % ([kind.to_lower()] + percents))
		for at in 4:
			means[at] += shares[at] / Building.Kind.size()
		await clear()
	check(means[0] >= 0.45 and means[1] >= 0.75, str(means))
	check(means[2] < 0.5 and means[3] < 0.5, str(means))
