//! Each check has a profile or a scene that fails it.

use wary_core::brain::State;
use wary_core::hearing::StepRadii;
use wary_core::profile::{Check, Profile};
use wary_core::tuning::{Limits, Tuning, Value};
use wary_lab::audit::{self, Audit, Channels, SceneCues, Status};
use wary_lab::{Conditions, chart, detection, escape};

fn audit_of(profile: &Profile, steps: StepRadii, spoil: impl FnOnce(&mut SceneCues)) -> Audit {
    let conditions = Conditions { seeds: 4, steps, ..Conditions::default() };
    let everything = Channels { animation: true, audio: true, ui: true };
    let mut scene = SceneCues {
        poses: State::ALL.map(|state| Some(state.pose().into())),
        transitions: audit::transitions(profile).into_iter().map(|it| (it, everything)).collect(),
        noises_drawn_by: Some("Overlay".into()),
        has_level: true,
    };
    spoil(&mut scene);
    audit::judge(profile, &conditions, &escape::measure(profile, &conditions), Some(&scene))
}

fn assert_fix(audit: &Audit, check: Check, fix: &str) {
    let finding = &audit.checks[check as usize];
    assert!(
        !audit.passed && finding.fix.as_ref().is_some_and(|it| it.contains(fix)),
        "{fix}: {finding:?}"
    );
}

#[test]
fn each_preset_breaks_exactly_the_rules_that_it_says() {
    for name in Profile::presets() {
        let profile = Profile::preset(name).unwrap();
        let audit = audit_of(profile, StepRadii::default(), |_| {});
        for (check, finding) in Check::ALL.iter().zip(audit.checks) {
            let status =
                if profile.exempt.contains_key(check) { Status::Exempt } else { Status::Passed };
            assert_eq!(finding.status, status, "{name}: {finding:?}");
        }
    }
}

#[test]
fn a_failure_blames_the_value_that_causes_it_and_no_other() {
    for (values, check, fix) in [
        (
            "awareness: (drain_ratio: 0)",
            Check::Calming,
            "awareness.drain_ratio from 0 towards 0.5.",
        ),
        (
            "sensor: (range_still: 1, sight_angle: 80)",
            Check::Freezing,
            "Change sensor.range_still from 1 towards 0.6.",
        ),
        (
            "brain: (search_time: (15, 35), calm_time: 2)",
            Check::Search,
            "Change brain.search_time from (15, 35) towards (15, 25).",
        ),
        (
            "awareness: (drain_ratio: 2), brain: (search_time: (1, 25))",
            Check::Search,
            "brain.search_time",
        ),
        (
            "sensor: (instant_range: 60, instant_through_walls: true)",
            Check::Search,
            "instant_range",
        ),
        ("awareness: (distance_delay: 0)", Check::Fill, "awareness.distance_delay from 0"),
        (
            "sensor: (range_in_dark: 1), awareness: (darkness_delay: 0)",
            Check::Fill,
            "awareness.darkness_delay from 0",
        ),
        ("sensor: (hearing_enabled: false)", Check::Sound, "sensor.hearing_enabled from false"),
        ("brain: (alert_radius: 0)", Check::Calls, "brain.alert_radius from 0"),
    ] {
        let profile = Profile::from_ron(&format!("({values})")).unwrap();
        assert_fix(&audit_of(&profile, StepRadii::default(), |_| {}), check, fix);
    }
    assert_fix(
        &audit_of(&Profile::default(), StepRadii([0.0; 3]), |_| {}),
        Check::Sound,
        "wary/noise",
    );
}

#[test]
fn a_scene_fails_for_what_it_does_not_show() {
    let spoiled =
        |spoil: fn(&mut SceneCues)| audit_of(&Profile::default(), StepRadii::default(), spoil);
    assert_fix(&spoiled(|it| it.poses[3] = it.poses[1].clone()), Check::Poses, "wary, searching");
    assert_fix(&spoiled(|it| it.noises_drawn_by = None), Check::Sound, "Add");
    let unannounced = spoiled(|scene| {
        let calm = scene.transitions.iter_mut().filter(|it| it.0.to == State::Unaware);
        calm.for_each(|it| it.1 = Channels { ui: true, ..Channels::default() });
    });
    assert_fix(&unannounced, Check::Signals, "all_clear");
    assert_fix(&unannounced, Check::Calming, "all_clear");
}

#[test]
fn the_tour_of_transitions_meets_every_bark() {
    let met: Vec<_> =
        audit::transitions(&Profile::default()).iter().filter_map(|it| it.bark()).collect();
    assert!(wary_core::brain::BARKS.iter().all(|bark| met.contains(bark)), "{met:?}");
}

#[test]
fn values_at_their_limits_still_get_answers() {
    fn at_limit<T: Tuning>(is_high: bool) -> T {
        let mut tuning = T::default();
        for field in T::FIELDS {
            if let Limits::Number(scale) = field.limits {
                field
                    .set(&mut tuning, Value::Number(if is_high { scale.max } else { scale.min }))
                    .unwrap();
            }
        }
        tuning
    }
    for corner in 0..8 {
        let (sensor, awareness) = (at_limit(corner & 1 > 0), at_limit(corner & 2 > 0));
        let profile =
            Profile { sensor, awareness, brain: at_limit(corner & 4 > 0), ..Profile::default() };
        assert!(!audit_of(&profile, StepRadii::default(), |_| {}).passed);
        assert!(!chart::to_svg("", &profile, &detection::measure(&profile)).contains("NaN"));
    }
}
