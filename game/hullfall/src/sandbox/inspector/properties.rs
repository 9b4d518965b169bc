//! Lists the properties of a source that the inspector can edit, each with a slider or a button.
//!
//! A slider's range is in the unit of its key in the scene file.

use std::ops::RangeInclusive;

use anydown::field::{Falloff, Merge};
use anydown::glam::{EulerRot, Vec3};
use anydown::{Layer, Scene, Shape, Source};
use toml_edit::{Array, InlineTable, Value};

use super::draft::{Segment, parse_path};

/// Each falloff with its name in a scene file, in the order in which clicks cycle through them.
const FALLOFFS: [(Falloff, &str); 4] = [
    (Falloff::Constant, "constant"),
    (Falloff::Linear, "linear"),
    (Falloff::Inverse, "inverse"),
    (Falloff::InverseSquare, "inverse_square"),
];
/// The decimal places of a number that is written only because its neighbour changed.
const KEPT_DECIMALS: usize = 4;
/// The fraction of a slider's limit beyond which the limit moves out.
const WIDEN_THRESHOLD: f32 = 0.95;
/// The depth in metres that an endless layer gets when another layer is added beyond it.
const NEW_LAYER_DEPTH: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Pull,
    Layers,
    Form,
    Motion,
}

impl Tab {
    pub(super) const ALL: [Self; 4] = [Self::Pull, Self::Layers, Self::Form, Self::Motion];

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Pull => "Pull",
            Self::Layers => "Layers",
            Self::Form => "Form",
            Self::Motion => "Motion",
        }
    }
}

/// One row of the inspector's panel.
#[derive(Clone, Debug)]
pub(super) struct Property {
    pub(super) label: String,
    /// The path to the value from the source's table.
    pub(super) path: Vec<Segment>,
    pub(super) control: Control,
    /// Whether an edit changes the solid geometry as well as gravity.
    pub(super) changes_geometry: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Control {
    Slider(Slider),
    /// A button that shows `text`, and writes `value` when it is clicked.
    Button {
        text: String,
        value: Value,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Slider {
    pub(super) value: f32,
    pub(super) min: f32,
    pub(super) max: f32,
    pub(super) decimals: usize,
    container: Container,
}

/// The larger value that a slider's number is part of, and is written with.
#[derive(Clone, Debug)]
enum Container {
    None,
    Vector {
        vector: Vec3,
        axis: usize,
    },
    Table {
        table: InlineTable,
        key: &'static str,
    },
}

/// Rounds `value` for a scene file. A whole number is written as an integer.
fn toml_number(value: f32, decimals: usize) -> Value {
    let rounded: f64 = format!("{value:.decimals$}").parse().unwrap_or_default();
    if rounded.fract() == 0.0 {
        (rounded as i64).into()
    } else {
        rounded.into()
    }
}

impl Slider {
    fn new(value: f32, range: RangeInclusive<f32>, decimals: usize, container: Container) -> Self {
        Self {
            value,
            min: *range.start(),
            max: *range.end(),
            decimals,
            container,
        }
    }

    /// Returns how far along its track the handle is, from 0 to 1.
    pub(super) fn fraction(&self) -> f32 {
        ((self.value - self.min) / (self.max - self.min)).clamp(0.0, 1.0)
    }

    /// Returns the value to write when the handle is this `fraction` of the way along its track.
    pub(super) fn value_at(&self, fraction: f32) -> Value {
        let value = self.min + (self.max - self.min) * fraction.clamp(0.0, 1.0);
        let number = toml_number(value, self.decimals);
        match self.container.clone() {
            Container::None => number,
            Container::Vector { vector, axis } => {
                let mut components = vector
                    .to_array()
                    .map(|component| toml_number(component, KEPT_DECIMALS));
                components[axis] = number;
                Array::from_iter(components).into()
            }
            Container::Table { mut table, key } => {
                table.insert(key, number);
                table.into()
            }
        }
    }
}

/// Moves the ends of `range` out to hold `value` with room to spare, so that any value is a few drags away.
fn widened(range: RangeInclusive<f32>, value: f32) -> RangeInclusive<f32> {
    let widen = |limit: f32| {
        if value / limit > WIDEN_THRESHOLD && limit.abs() >= 1.0 {
            (value * 2.0).round()
        } else {
            limit
        }
    };
    let (min, max) = range.into_inner();
    let min = if min < 0.0 { widen(min) } else { min };
    min..=widen(max)
}

/// Returns the range for a coordinate: 20 m either side of the nearest multiple of 10 m.
fn position_range(value: f32) -> RangeInclusive<f32> {
    let center = (value / 10.0).round() * 10.0;
    center - 20.0..=center + 20.0
}

/// Returns the range for a size, which ends at a multiple of 20 m that is at least 4 m above `value`.
fn size_range(value: f32) -> RangeInclusive<f32> {
    0.1..=(value / 20.0 + 1.2).floor() * 20.0
}

/// Returns a range centred on zero, which ends at a multiple of `step` that is beyond `value`.
fn symmetric_range(value: f32, step: f32) -> RangeInclusive<f32> {
    let limit = (value.abs() / step + 1.05).floor() * step;
    -limit..=limit
}

/// Returns the index of a layer's falloff in [`FALLOFFS`].
fn falloff_index(layer: &Layer) -> usize {
    FALLOFFS
        .iter()
        .position(|(falloff, _)| *falloff == layer.falloff)
        .unwrap_or_default()
}

/// Writes a layer as an inline table, leaving out the keys that have their default values.
fn layer_table(layer: &Layer) -> InlineTable {
    let mut table = InlineTable::new();
    if let Some(until) = layer.until {
        table.insert("until", toml_number(until, KEPT_DECIMALS));
    }
    let (_, falloff) = FALLOFFS[falloff_index(layer)];
    table.insert("falloff", falloff.into());
    if layer.factor != 1.0 {
        table.insert("factor", toml_number(layer.factor, KEPT_DECIMALS));
    }
    if layer.drag != 0.0 {
        table.insert("drag", toml_number(layer.drag, KEPT_DECIMALS));
    }
    table
}

fn layer_array(layers: &[Layer]) -> Value {
    Array::from_iter(layers.iter().map(layer_table)).into()
}

/// Returns `layers` with a new last layer. Any layer that was endless gets an end.
fn with_new_layer(layers: &[Layer]) -> Vec<Layer> {
    let outermost = layers
        .iter()
        .filter_map(|layer| layer.until)
        .fold(0.0, f32::max);
    let mut layers = layers.to_vec();
    if layers.is_empty() {
        layers.push(Layer::constant());
    }
    for layer in &mut layers {
        layer.until.get_or_insert(outermost + NEW_LAYER_DEPTH);
    }
    layers.push(Layer::linear(1.0));
    layers
}

/// Collects the properties of one tab. Each `path` is keys and indices with dots between them.
struct PropertyList {
    properties: Vec<Property>,
    changes_geometry: bool,
}

impl PropertyList {
    fn add(&mut self, label: &str, path: &str, control: Control) {
        self.properties.push(Property {
            label: label.to_owned(),
            path: parse_path(path),
            control,
            changes_geometry: self.changes_geometry,
        });
    }

    fn add_button(&mut self, label: &str, path: &str, text: &str, value: Value) {
        let text = text.to_owned();
        self.add(label, path, Control::Button { text, value });
    }

    fn add_toggle(&mut self, path: &str, is_on: bool) {
        self.add_button(path, path, &is_on.to_string(), (!is_on).into());
    }

    fn add_number(&mut self, path: &str, value: f32, range: RangeInclusive<f32>, decimals: usize) {
        let slider = Slider::new(value, widened(range, value), decimals, Container::None);
        self.add(path, path, Control::Slider(slider));
    }

    /// Adds a slider for each component of `vector`, with the range that `range_for` gives for that component.
    fn add_vector(
        &mut self,
        path: &str,
        vector: Vec3,
        range_for: impl Fn(f32) -> RangeInclusive<f32>,
        decimals: usize,
    ) {
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let container = Container::Vector { vector, axis };
            let slider = Slider::new(vector[axis], range_for(vector[axis]), decimals, container);
            self.add(&format!("{path} {name}"), path, Control::Slider(slider));
        }
    }

    /// Adds a button that cycles through the merge rules, and a slider for each of the rule's angles.
    fn add_merge(&mut self, merge: Merge) {
        let (rule, next_rule) = match merge {
            Merge::Defer { .. } => ("defer", "override"),
            Merge::Override { .. } => ("override", "add"),
            _ => ("add", "defer"),
        };
        let angles = match merge {
            Merge::Defer { within, feather } | Merge::Override { within, feather } => {
                vec![("within", within), ("feather", feather)]
            }
            _ => Vec::new(),
        };
        let table_for = |rule: &str| {
            let mut table = InlineTable::new();
            table.insert("rule", rule.into());
            if rule != "add" {
                for &(key, degrees) in &angles {
                    table.insert(key, toml_number(degrees, 2));
                }
            }
            table
        };
        self.add_button("merge", "merge", rule, table_for(next_rule).into());
        for &(key, degrees) in &angles {
            let table = table_for(rule);
            let slider = Slider::new(degrees, 0.0..=180.0, 0, Container::Table { table, key });
            self.add(&format!("merge.{key}"), "merge", Control::Slider(slider));
        }
    }

    fn add_pull(&mut self, source: &Source) {
        self.add_number("strength", source.strength, -30.0..=30.0, 1);
        self.add_number("mass", source.mass, 0.1..=5.0, 1);
        self.add_number("offset", source.offset, -5.0..=5.0, 1);
        self.add_number("smoothing", source.smoothing, 0.0..=5.0, 1);
        let half_size = source.shape.bounds().size().max_element() * 0.5;
        let default_core_radius = if half_size.is_finite() {
            half_size
        } else {
            0.0
        };
        let core_radius = source.core_radius.unwrap_or(default_core_radius);
        self.add_number("core_radius", core_radius, 0.5..=40.0, 1);
        self.add_number("tier", source.tier as f32, -4.0..=4.0, 0);
        self.add_merge(source.merge);
        if let Some(direction) = source.direction {
            self.add_vector(
                "direction",
                direction.normalize_or_zero(),
                |_| -1.0..=1.0,
                2,
            );
        }
        if let Some(bounds) = &source.bounds {
            self.add_number("bounds.fade", bounds.fade, 0.0..=10.0, 1);
        }
        self.add_toggle("enabled", source.enabled);
        self.add_toggle("area_only", source.area_only);
        self.add_toggle("always_present", source.always_present);
    }

    /// Adds the properties of the list of layers at `key`, which is `above` or `below`.
    fn add_layers(&mut self, key: &str, layers: &[Layer]) {
        for (index, layer) in layers.iter().enumerate() {
            let path = |property: &str| format!("{key}.{index}.{property}");
            let (_, falloff) = FALLOFFS[falloff_index(layer)];
            let (_, next_falloff) = FALLOFFS[(falloff_index(layer) + 1) % FALLOFFS.len()];
            self.add_button(
                &path("falloff"),
                &path("falloff"),
                falloff,
                next_falloff.into(),
            );
            if let Some(until) = layer.until {
                self.add_number(&path("until"), until, 0.1..=30.0, 1);
            }
            self.add_number(&path("factor"), layer.factor, 0.0..=3.0, 2);
            self.add_number(&path("drag"), layer.drag, 0.0..=3.0, 2);
        }
        self.add_button(
            key,
            key,
            "add a layer",
            layer_array(&with_new_layer(layers)),
        );
        if let Some((_, all_but_last)) = layers.split_last() {
            self.add_button("", key, "take the last off", layer_array(all_but_last));
        }
    }

    fn add_shape_length(&mut self, key: &str, metres: f32) {
        self.add_number(&format!("shape.{key}"), metres, 0.0..=20.0, 1);
    }

    /// Adds a slider that stops at the last tenth of a metre within the shape's `limit`.
    fn add_rounding(&mut self, metres: f32, limit: f32) {
        let max = (limit * 10.0).floor() / 10.0;
        if max > 0.0 {
            self.add_number("shape.rounding", metres, 0.0..=max, 1);
        }
    }

    fn add_shape(&mut self, shape: &Shape) {
        match *shape {
            Shape::Sphere { radius } => self.add_shape_length("radius", radius),
            Shape::Capsule { radius, height } => {
                self.add_shape_length("radius", radius);
                self.add_shape_length("height", height);
            }
            Shape::Cylinder {
                radius,
                height,
                rounding,
            } => {
                self.add_shape_length("radius", radius);
                self.add_shape_length("height", height);
                self.add_rounding(rounding, radius.min(height * 0.5));
            }
            Shape::Cone {
                radius,
                top_radius,
                height,
            } => {
                self.add_shape_length("radius", radius);
                self.add_shape_length("top_radius", top_radius);
                self.add_shape_length("height", height);
            }
            Shape::Torus {
                major_radius,
                minor_radius,
            } => {
                self.add_shape_length("major_radius", major_radius);
                self.add_shape_length("minor_radius", minor_radius);
            }
            Shape::Path(ref path) => self.add_shape_length("radius", path.radius()),
            Shape::Box { size, rounding } => {
                self.add_vector("shape.size", size, size_range, 1);
                self.add_rounding(rounding, size.min_element() * 0.5);
            }
            Shape::Ellipsoid { radii } => self.add_vector("shape.radii", radii, size_range, 1),
            _ => {}
        }
    }

    fn add_form(&mut self, source: &Source, scene: &Scene) {
        let pose = source.placement.pose;
        let degrees = Vec3::from(pose.rotation.to_euler(EulerRot::XYZEx)).map(f32::to_degrees);
        let is_solid = scene.solids.iter().any(|solid| solid.name == source.name);
        self.add_vector("position", pose.position, position_range, 1);
        self.add_vector("rotation", degrees, |_| -180.0..=180.0, 0);
        self.add_shape(&source.shape);
        self.add_toggle("solid", is_solid);
        self.add_toggle("inside", source.inside);
        self.add_number("thickness", source.thickness, 0.1..=5.0, 1);
    }

    fn add_motion(&mut self, source: &Source) {
        let motion = source.placement.motion;
        let in_steps_of = |step: f32| move |value: f32| symmetric_range(value, step);
        self.add_vector("motion.velocity", motion.velocity, in_steps_of(5.0), 1);
        self.add_vector("motion.spin", motion.spin, in_steps_of(45.0), 0);
        if let Some(orbit) = motion.orbit {
            self.add_number("motion.orbit.period", orbit.period, 1.0..=60.0, 1);
        }
        if let Some(shuttle) = motion.shuttle {
            self.add_vector(
                "motion.shuttle.offset",
                shuttle.offset,
                in_steps_of(20.0),
                1,
            );
            self.add_number("motion.shuttle.period", shuttle.period, 1.0..=60.0, 1);
        }
    }
}

/// Returns the properties of `source` that `tab` shows.
pub(super) fn list(tab: Tab, source: &Source, scene: &Scene) -> Vec<Property> {
    let mut list = PropertyList {
        properties: Vec::new(),
        changes_geometry: matches!(tab, Tab::Form | Tab::Motion),
    };
    match tab {
        Tab::Pull => list.add_pull(source),
        Tab::Layers => {
            list.add_layers("above", &source.above);
            list.add_layers("below", &source.below);
        }
        Tab::Form => list.add_form(source, scene),
        Tab::Motion => list.add_motion(source),
    }
    list.properties
}

#[cfg(test)]
mod tests {
    use anydown::formats::{self, Loaded};

    use super::super::draft::{Draft, Edit};
    use super::*;

    /// Moves each slider of one tab a little, checks what is read back, and returns the number of sliders.
    fn check_sliders(loaded: &Loaded, source_index: usize, tab: Tab) -> usize {
        let source = &loaded.scene.sources[source_index];
        let mut count = 0;
        for property in list(tab, source, &loaded.scene) {
            let Control::Slider(slider) = property.control else {
                continue;
            };
            let label = property.label;
            let target = slider.value.max(slider.min) + 0.5_f32.powi(slider.decimals as i32);
            let tolerance = 0.1_f32.powi(slider.decimals as i32);
            let edit = Edit {
                source: source.name.clone(),
                path: property.path,
                value: slider.value_at((target - slider.min) / (slider.max - slider.min)),
            };
            let scene = Draft::new(loaded.bundle.clone())
                .unwrap()
                .edit(edit)
                .unwrap_or_else(|problem| panic!("{label}: {problem}"))
                .scene;
            let read_back = list(tab, &scene.sources[source_index], &scene)
                .into_iter()
                .find(|property| property.label == label)
                .unwrap();
            // A rotation has several sets of Euler angles, and a direction is read back as a unit vector.
            if !label.starts_with("rotation") && !label.starts_with("direction") {
                let Control::Slider(moved) = read_back.control else {
                    panic!("{label} is no longer a slider");
                };
                let error = (moved.value - target.min(slider.max)).abs();
                assert!(error <= tolerance, "{label}: {moved:?}");
            }
            count += 1;
        }
        count
    }

    #[test]
    fn every_slider_of_the_built_in_scenes_writes_what_it_then_reads() {
        let mut count = 0;
        for name in formats::built_in_names() {
            let loaded = formats::load(name).unwrap();
            for source_index in 0..loaded.scene.sources.len() {
                for tab in Tab::ALL {
                    count += check_sliders(&loaded, source_index, tab);
                }
            }
        }
        assert!(count > 300);
    }
}
