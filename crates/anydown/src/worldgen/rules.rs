//! The data that drives the generators.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::place::PlaceKind;
use super::rng::Rng;
use super::theme::Theme;
use crate::formats::{self, Problem};
use crate::invalid::{Checked, Invalid, between};
use crate::scene::check_all;

/// The newest version of the rules file that can be read.
const FORMAT: u32 = 1;
/// The maximum number of copies of one theme in the shuffle bag.
const MAX_THEME_COPIES: f32 = 100.0;

static BUILT_IN: LazyLock<Rules> = LazyLock::new(|| {
    let empty = Rules {
        gravity: 0.0,
        density: 0.0,
        aloft_fraction: 0.0,
        spacing: 0.0,
        themes: Vec::new(),
        place_kinds: Vec::new(),
    };
    empty
        .merge_file(Path::new("rules.toml"), Some(Rules::BUILT_IN))
        .expect("a test reads the built-in rules")
});

/// Returns the weight of a theme, a district or a place that gives none.
pub(super) fn default_weight() -> f32 {
    1.0
}

/// The themes, the kinds of place, and how many there are of everything.
///
/// The default is [`Self::BUILT_IN`]. A file of your own is merged into that: its keys replace the
/// built-in ones, as does a theme or a place of the same name. Any other theme or place is added.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The strength of gravity at the ground, in m/s².
    pub(super) gravity: f32,
    /// The number of places for each square kilometre of ground.
    pub(super) density: f32,
    /// The fraction of the places that float.
    pub(super) aloft_fraction: f32,
    /// The preferred gap between places, in metres.
    pub(super) spacing: f32,
    pub(super) themes: Vec<Theme>,
    pub(super) place_kinds: Vec<PlaceKind>,
}

/// The top-level keys of a rules file.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct RulesFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    gravity: Option<f32>,
    density: Option<f32>,
    aloft: Option<f32>,
    spacing: Option<f32>,
    theme: Vec<Theme>,
    place: Vec<PlaceKind>,
}

impl Default for Rules {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Rules {
    /// The built-in rules as TOML, with comments that explain each key.
    pub const BUILT_IN: &str = include_str!("rules.toml");

    /// Returns the built-in rules, with the TOML or JSON file at `path` merged into them.
    ///
    /// # Errors
    /// If the file cannot be read, or anything in it is invalid.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::default().merge_file(path.as_ref(), None)
    }

    /// Returns the built-in rules, with this TOML merged into them.
    ///
    /// # Errors
    /// If anything in it is invalid.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Self::default().merge_file(Path::new("(text)"), Some(text))
    }

    /// Merges `text` into these rules, or the file at `path` if there is no text.
    fn merge_file(mut self, path: &Path, text: Option<&str>) -> Result<Self, Problem> {
        formats::settings(path, text, FORMAT, |file: &RulesFile| self.merge(file))?;
        Ok(self)
    }

    fn merge(&mut self, file: &RulesFile) -> Checked {
        check_all("theme", &file.theme, Theme::check)?;
        check_all("place", &file.place, PlaceKind::check)?;
        merge_by_name(&mut self.themes, &file.theme, |theme| &theme.name);
        merge_by_name(&mut self.place_kinds, &file.place, |kind| &kind.name);
        self.gravity = file.gravity.unwrap_or(self.gravity);
        self.density = file.density.unwrap_or(self.density);
        self.aloft_fraction = file.aloft.unwrap_or(self.aloft_fraction);
        self.spacing = file.spacing.unwrap_or(self.spacing);
        self.check()
    }

    fn check(&self) -> Checked {
        between("gravity", self.gravity, 0.1, 100.0)?;
        between("density", self.density, 0.0, 60.0)?;
        between("aloft", self.aloft_fraction, 0.0, 1.0)?;
        between("spacing", self.spacing, 0.0, 500.0)?;
        if self.themes.iter().all(|theme| theme.weight == 0.0) {
            return Err(Invalid::new(
                "theme",
                "every theme has a weight of zero",
                "give one of them a weight",
            ));
        }
        if !self.place_kinds.iter().any(|kind| kind.key) {
            return Err(Invalid::new(
                "place",
                "no place can hold the key objective",
                "give one of them `key = true`",
            ));
        }
        Ok(())
    }

    /// Returns the theme of sphere `index`.
    ///
    /// Themes come from a shuffle bag, which holds copies of each in proportion to its weight and is
    /// refilled only when it is empty.
    pub(super) fn theme(&self, rng: &Rng, index: usize) -> &Theme {
        let min_weight = self
            .themes
            .iter()
            .map(|theme| theme.weight)
            .filter(|&weight| weight > 0.0)
            .fold(f32::MAX, f32::min);
        let mut bag = Vec::new();
        for theme in &self.themes {
            let copies = (theme.weight / min_weight).round().min(MAX_THEME_COPIES) as usize;
            bag.extend(std::iter::repeat_n(theme, copies));
        }
        rng.fork("themes", index / bag.len()).shuffle(&mut bag);
        bag[index % bag.len()]
    }
}

/// Replaces each of `items` that has the name of one of the `overrides`, and appends the other overrides.
fn merge_by_name<T: Clone>(items: &mut Vec<T>, overrides: &[T], name: impl Fn(&T) -> &str) {
    for new in overrides {
        match items.iter().position(|item| name(item) == name(new)) {
            Some(index) => items[index] = new.clone(),
            None => items.push(new.clone()),
        }
    }
}
