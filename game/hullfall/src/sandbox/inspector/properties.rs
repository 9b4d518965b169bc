//! Every setting of a source, as something to drag or click.

use anydown::field::{Falloff, Merge};
use anydown::glam::{EulerRot, Vec3};
use anydown::{Layer, Scene, Shape, Source};
use toml_edit::{Array, InlineTable, Value};

use super::draft::Step;

const FALLOFFS: [(Falloff, &str); 4] = [
    (Falloff::Constant, "constant"),
    (Falloff::Linear, "linear"),
    (Falloff::Inverse, "inverse"),
    (Falloff::InverseSquare, "inverse_square"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Pull,
    Layers,
    Form,
    Motion,
}

#[derive(Clone, Debug)]
pub(super) enum Control {
    Slider(Slider),
    /// What it says, and what a click sets.
    Click(String, Value),
}

#[derive(Clone, Debug)]
pub(super) struct Slider {
    pub(super) value: f32,
    pub(super) least: f32,
    pub(super) most: f32,
    pub(super) places: usize,
    within: Within,
}

/// What is written along with a slider's number.
#[derive(Clone, Debug)]
enum Within {
    Nothing,
    Vector(Vec3, usize),
    Table(InlineTable, &'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Knob {
    pub(super) label: String,
    pub(super) steps: Vec<Step>,
    pub(super) control: Control,
    /// It changes what is solid, and not only gravity.
    pub(super) moves_ground: bool,
}

/// As briefly as it can be written.
fn number(value: f32, places: usize) -> Value {
    let text = format!("{:.places$}", value);
    let rounded = text.parse::<f64>().unwrap_or_default();
    if rounded.fract() == 0.0 {
        (rounded as i64).into()
    } else {
        rounded.into()
    }
}

impl Slider {
    /// What to write when it is this `part` of the way along.
    pub(super) fn at(&self, part: f32) -> Value {
        let own = number(
            self.least + (self.most - self.least) * part.clamp(0.0, 1.0),
            self.places,
        );
        match self.within.clone() {
            Within::Nothing => own,
            Within::Vector(all, which) => Array::from_iter((0..3).map(|axis| {
                if axis == which {
                    own.clone()
                } else {
                    number(all[axis], 4)
                }
            }))
            .into(),
            Within::Table(mut table, key) => {
                table.insert(key, own);
                table.into()
            }
        }
    }
}

#[derive(Default)]
struct Knobs {
    all: Vec<Knob>,
    moves_ground: bool,
}

impl Knobs {
    /// `path` is keys and indices, with dots between them.
    fn add(&mut self, label: String, path: &str, control: Control) {
        let steps = path
            .split('.')
            .map(|word| {
                word.parse()
                    .map_or_else(|_| Step::Key(word.into()), Step::Index)
            })
            .collect();
        self.all.push(Knob {
            label,
            steps,
            control,
            moves_ground: self.moves_ground,
        });
    }

    /// Its ends move out to hold the value with room to spare, so any value is a few drags away.
    fn slider(value: f32, (least, most): (f32, f32), places: usize, within: Within) -> Control {
        let widened = |end: f32| {
            if value / end > 0.95 && end.abs() >= 1.0 {
                (value * 2.0).round()
            } else {
                end
            }
        };
        Control::Slider(Slider {
            value,
            least: if least < 0.0 { widened(least) } else { least },
            most: widened(most),
            places,
            within,
        })
    }

    fn number(&mut self, path: &str, value: f32, ends: (f32, f32), places: usize) {
        self.add(
            path.into(),
            path,
            Self::slider(value, ends, places, Within::Nothing),
        );
    }

    fn vector(&mut self, path: &str, all: Vec3, ends: impl Fn(f32) -> (f32, f32), places: usize) {
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let ((least, most), within) = (ends(all[axis]), Within::Vector(all, axis));
            self.add(
                format!("{path} {name}"),
                path,
                Control::Slider(Slider {
                    value: all[axis],
                    least,
                    most,
                    places,
                    within,
                }),
            );
        }
    }

    fn switch(&mut self, path: &str, is_on: bool) {
        self.add(
            path.into(),
            path,
            Control::Click(is_on.to_string(), (!is_on).into()),
        );
    }

    fn merge(&mut self, merge: Merge) {
        let (rule, next, angles) = match merge {
            Merge::Defer { within, feather } => ("defer", "override", Some((within, feather))),
            Merge::Override { within, feather } => ("override", "add", Some((within, feather))),
            _ => ("add", "defer", None),
        };
        let table = |rule: &str| {
            let angles =
                angles
                    .filter(|_| rule != "add")
                    .into_iter()
                    .flat_map(|(within, feather)| {
                        [
                            ("within", number(within, 2)),
                            ("feather", number(feather, 2)),
                        ]
                    });
            InlineTable::from_iter([("rule", Value::from(rule))].into_iter().chain(angles))
        };
        self.add(
            "merge".into(),
            "merge",
            Control::Click(rule.into(), table(next).into()),
        );
        for (key, value) in angles
            .into_iter()
            .flat_map(|(within, feather)| [("within", within), ("feather", feather)])
        {
            let slider = Slider {
                value,
                least: 0.0,
                most: 180.0,
                places: 0,
                within: Within::Table(table(rule), key),
            };
            self.add(format!("merge.{key}"), "merge", Control::Slider(slider));
        }
    }

    fn pull(&mut self, source: &Source) {
        self.number("strength", source.strength, (-30.0, 30.0), 1);
        self.number("mass", source.mass, (0.1, 5.0), 1);
        self.number("offset", source.offset, (-5.0, 5.0), 1);
        self.number("smoothing", source.smoothing, (0.0, 5.0), 1);
        let half =
            Some(source.shape.bounds().size().max_element() * 0.5).filter(|half| half.is_finite());
        self.number(
            "core_radius",
            source.core_radius.or(half).unwrap_or_default(),
            (0.5, 40.0),
            1,
        );
        self.number("tier", source.tier as f32, (-4.0, 4.0), 0);
        self.merge(source.merge);
        source.direction.into_iter().for_each(|direction| {
            self.vector(
                "direction",
                direction.normalize_or_zero(),
                |_| (-1.0, 1.0),
                2,
            )
        });
        source
            .bounds
            .iter()
            .for_each(|bounds| self.number("bounds.fade", bounds.fade, (0.0, 10.0), 1));
        self.switch("enabled", source.enabled);
        self.switch("area_only", source.area_only);
        self.switch("always_present", source.always_present);
    }

    fn layers(&mut self, key: &str, layers: &[Layer]) {
        let law = |layer: &Layer| {
            FALLOFFS
                .iter()
                .position(|(falloff, _)| *falloff == layer.falloff)
                .unwrap_or_default()
        };
        for (index, layer) in layers.iter().enumerate() {
            let (path, next) = (
                format!("{key}.{index}.falloff"),
                FALLOFFS[(law(layer) + 1) % FALLOFFS.len()].1,
            );
            self.add(
                path.clone(),
                &path,
                Control::Click(FALLOFFS[law(layer)].1.into(), next.into()),
            );
            layer.until.into_iter().for_each(|until| {
                self.number(&format!("{key}.{index}.until"), until, (0.1, 30.0), 1)
            });
            self.number(
                &format!("{key}.{index}.factor"),
                layer.factor,
                (0.0, 3.0),
                2,
            );
            self.number(&format!("{key}.{index}.drag"), layer.drag, (0.0, 3.0), 2);
        }
        let written = |layers: &[Layer]| {
            let table = |layer: &Layer| {
                let rest = [("factor", layer.factor, 1.0), ("drag", layer.drag, 0.0)]
                    .into_iter()
                    .filter(|(_, value, usual)| value != usual);
                let until = layer.until.map(|until| ("until", number(until, 4)));
                InlineTable::from_iter(
                    until
                        .into_iter()
                        .chain([("falloff", FALLOFFS[law(layer)].1.into())])
                        .chain(rest.map(|(key, value, _)| (key, number(value, 4)))),
                )
            };
            Value::from(Array::from_iter(layers.iter().map(table)))
        };
        let (mut more, end) = (
            if layers.is_empty() {
                vec![Layer::constant()]
            } else {
                layers.to_vec()
            },
            layers
                .iter()
                .filter_map(|layer| layer.until)
                .fold(0.0, f32::max),
        );
        more.iter_mut()
            .for_each(|layer| layer.until = layer.until.or(Some(end + 5.0)));
        more.push(Layer::linear(1.0));
        self.add(
            key.into(),
            key,
            Control::Click("add a layer".into(), written(&more)),
        );
        layers.split_last().into_iter().for_each(|(_, fewer)| {
            self.add(
                String::new(),
                key,
                Control::Click("take the last off".into(), written(fewer)),
            )
        });
    }

    fn form(&mut self, source: &Source, scene: &Scene) {
        let (pose, size) = (source.placement.pose, |value: f32| {
            (0.1, (value / 20.0 + 1.2).floor() * 20.0)
        });
        self.vector(
            "position",
            pose.position,
            |value| {
                (
                    (value / 10.0).round() * 10.0 - 20.0,
                    (value / 10.0).round() * 10.0 + 20.0,
                )
            },
            1,
        );
        self.vector(
            "rotation",
            Vec3::from(pose.rotation.to_euler(EulerRot::XYZEx)).map(f32::to_degrees),
            |_| (-180.0, 180.0),
            0,
        );
        let lengths = match source.shape {
            Shape::Sphere { radius } => vec![("radius", radius)],
            Shape::Capsule { radius, height } => vec![("radius", radius), ("height", height)],
            Shape::Cylinder {
                radius,
                height,
                rounding,
            } => {
                vec![
                    ("radius", radius),
                    ("height", height),
                    ("rounding", rounding),
                ]
            }
            Shape::Cone {
                radius,
                top_radius,
                height,
            } => {
                vec![
                    ("radius", radius),
                    ("top_radius", top_radius),
                    ("height", height),
                ]
            }
            Shape::Torus {
                major_radius,
                minor_radius,
            } => {
                vec![
                    ("major_radius", major_radius),
                    ("minor_radius", minor_radius),
                ]
            }
            Shape::Path(ref path) => vec![("radius", path.radius())],
            Shape::Box {
                size: all,
                rounding,
            } => {
                self.vector("shape.size", all, size, 1);
                vec![("rounding", rounding)]
            }
            Shape::Ellipsoid { radii } => {
                self.vector("shape.radii", radii, size, 1);
                Vec::new()
            }
            _ => Vec::new(),
        };
        lengths
            .into_iter()
            .for_each(|(key, value)| self.number(&format!("shape.{key}"), value, (0.0, 20.0), 1));
        self.switch(
            "solid",
            scene.solids.iter().any(|solid| solid.name == source.name),
        );
        self.switch("inside", source.inside);
        self.number("thickness", source.thickness, (0.1, 5.0), 1);
    }

    fn motion(&mut self, source: &Source) {
        let (motion, about) = (source.placement.motion, |least: f32| {
            move |value: f32| {
                (
                    -(value.abs() / least + 1.05).floor() * least,
                    (value.abs() / least + 1.05).floor() * least,
                )
            }
        });
        self.vector("motion.velocity", motion.velocity, about(5.0), 1);
        self.vector("motion.spin", motion.spin, about(45.0), 0);
        motion
            .orbit
            .into_iter()
            .for_each(|orbit| self.number("motion.orbit.period", orbit.period, (1.0, 60.0), 1));
        if let Some(shuttle) = motion.shuttle {
            self.vector("motion.shuttle.offset", shuttle.offset, about(20.0), 1);
            self.number("motion.shuttle.period", shuttle.period, (1.0, 60.0), 1);
        }
    }
}

pub(super) fn of(tab: Tab, source: &Source, scene: &Scene) -> Vec<Knob> {
    let mut knobs = Knobs {
        all: Vec::new(),
        moves_ground: matches!(tab, Tab::Form | Tab::Motion),
    };
    match tab {
        Tab::Pull => knobs.pull(source),
        Tab::Layers => [("above", &source.above), ("below", &source.below)]
            .into_iter()
            .for_each(|(key, layers)| knobs.layers(key, layers)),
        Tab::Form => knobs.form(source, scene),
        Tab::Motion => knobs.motion(source),
    }
    knobs.all
}

#[cfg(test)]
mod tests {
    use anydown::formats;

    use super::super::draft::{Draft, Edit};
    use super::*;

    #[test]
    fn every_knob_of_the_built_in_scenes_writes_what_it_then_reads() {
        let mut moved = 0;
        for name in formats::built_in_names() {
            let loaded = formats::load(name).unwrap();
            let tabs =
                |source| [Tab::Pull, Tab::Layers, Tab::Form, Tab::Motion].map(|tab| (tab, source));
            for (tab, (index, source)) in loaded.scene.sources.iter().enumerate().flat_map(tabs) {
                for Knob {
                    label,
                    steps,
                    control,
                    ..
                } in of(tab, source, &loaded.scene)
                {
                    let Control::Slider(slider) = control else {
                        continue;
                    };
                    let (wanted, step) = (
                        slider.value.max(slider.least) + 0.5_f32.powi(slider.places as i32),
                        0.1_f32.powi(slider.places as i32),
                    );
                    let edit = Edit {
                        source: source.name.clone(),
                        steps,
                        value: slider.at((wanted - slider.least) / (slider.most - slider.least)),
                    };
                    // Angles have several spellings, and a direction is read back as a unit vector.
                    let scene = Draft::new(loaded.bundle.clone())
                        .unwrap()
                        .edit(edit)
                        .unwrap_or_else(|problem| panic!("{label}: {problem}"))
                        .scene;
                    let read = of(tab, &scene.sources[index], &scene)
                        .into_iter()
                        .find(|knob| knob.label == label)
                        .unwrap()
                        .control;
                    let is_exact =
                        !label.starts_with("rotation") && !label.starts_with("direction");
                    assert!(
                        !is_exact
                            || matches!(&read, Control::Slider(read) if (read.value - wanted.min(slider.most)).abs() <= step),
                        "{label}: {read:?}"
                    );
                    moved += 1;
                }
            }
        }
        assert!(moved > 300);
    }
}
