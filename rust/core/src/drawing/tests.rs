use glam::{Affine3A, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::brain::{State, Waypoint};
use crate::hearing::Noise;
use crate::light::Zone;
use crate::light::ZoneEffect;
use crate::route::Route;
use crate::sight::OffCone;
use crate::space::Pose;
use crate::tuning::{SensorTuning, Tuning, Value};

const EYE: Pose = Pose { position: Vec3::new(3.0, 1.6, -2.0), forward: Vec3::NEG_Z, up: Vec3::Y };

fn sensor(tuning: SensorTuning) -> Subject {
    let call = Some((EYE.position.with_y(0.0), 15.0));
    Subject::Sensor(Box::new(SensorPlan { tuning, eye: EYE, step_radius: 6.0, call }))
}

fn texts(drawing: &Drawing) -> Vec<&str> {
    drawing.labels.iter().map(|label| &*label.text).collect()
}

/// A pointer that looks at `point` from above and to one side.
fn drag(handle: &Handle, point: Vec3) -> Option<f64> {
    let from = point + Vec3::new(7.0, 30.0, 11.0);
    handle.value_under(from, point - from)
}

#[test]
fn a_selected_sensor_names_each_range() {
    let tuning = SensorTuning { instant_range: 1.5, hearing_radius: 4.0, ..Default::default() };
    let expected = "sight 18 m, running 27 m, dark 10.8 m, still 10.8 m, crouched 9 m, 90° wide, \
        90° high, close 3 m, instant 1.5 m, hearing 4 m, hears walking 10 m, call 15 m";
    assert_eq!(texts(&sensor(tuning).draw(true)).join(", "), expected);
}

#[test]
fn an_unselected_sensor_is_quiet() {
    let [quiet, full] = [false, true].map(|it| sensor(SensorTuning::default()).draw(it));
    assert!(quiet.labels.is_empty() && quiet.handles.is_empty());
    assert!(!quiet.lines.is_empty() && quiet.lines.len() < full.lines.len() / 4);
}

#[test]
fn no_range_is_drawn_inside_the_close_range() {
    let drawing = sensor(SensorTuning { range_crouched: 0.0, ..Default::default() }).draw(true);
    assert!(texts(&drawing).contains(&"crouched 3 m"));
}

#[test]
fn a_drag_stays_within_the_limits_and_ignores_a_pointer_along_its_line() {
    let handle = sensor(SensorTuning::default()).draw(true).handles[0];
    assert_eq!(drag(&handle, EYE.position + EYE.forward * 12.0), Some(12.0));
    assert_eq!(drag(&handle, EYE.position - EYE.forward * 5.0), Some(0.0));
    assert_eq!(handle.value_under(EYE.position, EYE.forward), None);
    assert_eq!(handle.value_under(Vec3::NAN, Vec3::Y), None);
}

#[test]
fn a_route_is_drawn_as_it_is_walked() {
    let legs = |count: usize, back_and_forth| {
        let at = |index| Waypoint { position: Vec3::X * 10.0 * index as f32, facing: None };
        let route = Route { waypoints: (0..count).map(at).collect(), back_and_forth };
        let drawing = Subject::Route(route).draw(true);
        assert_eq!(texts(&drawing), ["1", "2", "3"][..count]);
        let lengths = drawing.lines.iter().map(|([from, to], _)| to.x - from.x);
        lengths.filter(|length| length.abs() > 5.0).collect::<Vec<_>>()
    };
    assert_eq!(legs(3, false), [10.0, 10.0, -20.0]);
    assert_eq!(legs(3, true), [10.0, 10.0, -10.0, -10.0]);
    assert!(legs(1, true).is_empty() && legs(0, false).is_empty());
}

#[test]
fn a_scaled_zone_is_dragged_in_its_own_units() {
    let to_local = Affine3A::from_scale(Vec3::splat(2.0)).inverse();
    let zone = Zone { name: "".into(), to_local, size: Vec3::ONE, effect: ZoneEffect::Set(0.0) };
    let handle = Subject::Zone { zone, enabled: true }.draw(true).handles[0];
    assert_eq!((handle.at, drag(&handle, Vec3::X * 5.0)), (Vec3::X, Some(5.0)));
}

#[test]
fn noises_are_kept_only_while_watched_and_then_fade() {
    let mut echoes = Echoes::default();
    echoes.note(&Noise::default());
    assert_eq!(echoes.fading().count(), 0);
    echoes.watch();
    (0..1000).for_each(|_| echoes.note(&Noise::default()));
    assert_eq!(echoes.fading().count(), 32);
    echoes.age(2.0);
    assert_eq!(echoes.fading().count(), 0);
}

#[test]
fn a_timeline_keeps_a_minute_and_every_change_of_state() {
    let mut timeline = Timeline::default();
    for tick in 0..12_000 {
        let state = if tick == 11_001 { State::Alert } else { State::Unaware };
        timeline.record(Sample { time: f64::from(tick) / 60.0, state, awareness: tick as f32 });
    }
    let spans: Vec<_> = timeline.spans(200.0).collect();
    assert!(spans.len() < 610 && (139.8..140.0).contains(&spans[0].0.time));
    assert_eq!(spans.iter().filter(|(sample, _)| sample.state == State::Alert).count(), 1);
}

#[test]
fn a_report_survives_any_name() {
    let name = "\"), [b]\\ \n ünï".to_owned();
    let report = Report { guards: vec![Summary { name, ..Default::default() }], chosen: None };
    assert_eq!(Report::from_text(&report.to_text()), Some(report));
    assert_eq!(Report::from_text("(guards: 3"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_outline_is_the_edge_of_what_is_seen(width in 5.0..350.0_f32, height in 5.0..170.0_f32) {
        let tuning =
            SensorTuning { sight_angle: width, sight_angle_vertical: height, ..Default::default() };
        let mut drawing = Drawing::default();
        drawing.cone_shell(&tuning, &EYE, 10.0, Ink::Sight.pen(1.0));
        let edges = drawing.lines.iter().filter(|(_, pen)| pen.opacity == 1.0);
        for point in edges.flat_map(|(ends, _)| *ends).filter(|point| *point != EYE.position) {
            prop_assert!(OffCone::of(&tuning, &EYE, point - EYE.position, 0.1).is_none());
            prop_assert!(OffCone::of(&tuning, &EYE, point - EYE.position, -0.1).is_some());
        }
    }

    #[test]
    fn a_handle_that_is_not_moved_keeps_its_value(range in 12..60, width in 10..350, light in 2..8) {
        let tuning = SensorTuning {
            sight_range: range as f32,
            sight_angle: width as f32,
            range_in_light: light as f32 / 4.0,
            instant_range: 1.5,
            hearing_radius: 2.0,
            ..Default::default()
        };
        for handle in sensor(tuning.clone()).draw(true).handles {
            let field = SensorTuning::field(handle.setting.property());
            let Value::Number(value) = field.map_or(Value::Number(15.0), |it| it.get(&tuning)) else {
                panic!("{handle:?} is not a number");
            };
            let dragged = drag(&handle, handle.at);
            prop_assert!(dragged.is_some_and(|it| (it - value).abs() < 1e-3), "{handle:?}: {dragged:?}");
        }
    }
}
