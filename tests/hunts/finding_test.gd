extends "res://support/hunt_case.gd"
## How many runners veterans find, for `cargo xtask hunts`.


func test_they_find_those_who_hide_near_by_and_not_those_who_earn_their_escape():
	print("| Level | Near, one guard | Near, three | Far, three | Doubled back, three |")
	for kind in Building.Kind:
		await build(Building.Kind[kind], 1)
		var shares = [
			await share_found(Runner.NEAR, 1, 60),
			await share_found(Runner.NEAR, 3, 20),
			await share_found(Runner.FAR, 3, 10),
			await share_found(Runner.BACK, 3, 15),
		]
		var percents = shares.map(func(share): return roundi(share * 100))
		print("| %s | %d%% | %d%% | %d%% | %d%% |" % ([kind.to_lower()] + percents))
		# Two storeys have nearly twice the floor within reach, and a guard has no more time for it.
		var least = [0.25, 0.6] if kind == "TWO_STOREYS" else [0.45, 0.75]
		check(shares[0] >= least[0] and shares[1] >= least[1], kind)
		check(shares[2] < 0.5 and shares[3] < 0.5, kind)
		await clear()
