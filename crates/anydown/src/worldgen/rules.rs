//! The data that the generators follow.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::place::Kind;
use super::theme::Theme;
use crate::formats::{self, Problem};
use crate::invalid::{Checked, Invalid, between};
use crate::scene::check_all;

const FORMAT: u32 = 1;

static BUILT_IN: LazyLock<Rules> = LazyLock::new(|| {
    let nothing = Rules {
        gravity: 0.0,
        density: 0.0,
        aloft: 0.0,
        spacing: 0.0,
        themes: Vec::new(),
        kinds: Vec::new(),
    };
    nothing
        .with(Path::new("rules.toml"), Some(Rules::BUILT_IN))
        .expect("a test reads the built-in rules")
});

pub(super) fn one() -> f32 {
    1.0
}

/// Themes, kinds of place, and how many there are of everything.
///
/// The default is [`Self::BUILT_IN`]. A file of your own is laid over that: its keys replace those,
/// as does a theme or a place of the same name, and any other theme or place is added.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(super) gravity: f32,
    pub(super) density: f32,
    pub(super) aloft: f32,
    pub(super) spacing: f32,
    pub(super) themes: Vec<Theme>,
    pub(super) kinds: Vec<Kind>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    gravity: Option<f32>,
    density: Option<f32>,
    aloft: Option<f32>,
    spacing: Option<f32>,
    theme: Vec<Theme>,
    place: Vec<Kind>,
}

impl Default for Rules {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

fn lay_over<T: Clone>(old: &mut Vec<T>, new: &[T], name: impl Fn(&T) -> &str) {
    for item in new {
        match old.iter().position(|known| name(known) == name(item)) {
            Some(index) => old[index] = item.clone(),
            None => old.push(item.clone()),
        }
    }
}

impl Rules {
    /// The built-in rules as TOML, with comments that explain each key.
    pub const BUILT_IN: &str = include_str!("rules.toml");

    /// The built-in rules with the TOML or JSON file at `path` laid over them.
    ///
    /// # Errors
    /// If the file cannot be read, or anything in it has no meaning.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::default().with(path.as_ref(), None)
    }

    /// The built-in rules with this TOML laid over them.
    ///
    /// # Errors
    /// If anything in it has no meaning.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Self::default().with(Path::new("(text)"), Some(text))
    }

    fn with(mut self, path: &Path, text: Option<&str>) -> Result<Self, Problem> {
        formats::settings(path, text, FORMAT, |keys: &Keys| self.take(keys)).map(|_| self)
    }

    fn take(&mut self, keys: &Keys) -> Checked {
        check_all("theme", &keys.theme, Theme::check).and(check_all(
            "place",
            &keys.place,
            Kind::check,
        ))?;
        lay_over(&mut self.themes, &keys.theme, |theme| &theme.name);
        lay_over(&mut self.kinds, &keys.place, |kind| &kind.kind);
        (self.gravity, self.density) = (
            keys.gravity.unwrap_or(self.gravity),
            keys.density.unwrap_or(self.density),
        );
        (self.aloft, self.spacing) = (
            keys.aloft.unwrap_or(self.aloft),
            keys.spacing.unwrap_or(self.spacing),
        );
        between("gravity", self.gravity, 0.1, 100.0).and(between(
            "density",
            self.density,
            0.0,
            60.0,
        ))?;
        between("aloft", self.aloft, 0.0, 1.0).and(between("spacing", self.spacing, 0.0, 500.0))?;
        if self.themes.iter().all(|theme| theme.weight == 0.0) {
            return Err(Invalid::new(
                "theme",
                "every theme has a weight of zero",
                "give one of them a weight",
            ));
        }
        if !self.kinds.iter().any(|kind| kind.key) {
            return Err(Invalid::new(
                "place",
                "no place can hold the key objective",
                "give one of them `key = true`",
            ));
        }
        Ok(())
    }

    /// The theme of sphere `index`. They are dealt like cards, so each comes up before any comes again.
    pub(super) fn theme(&self, dice: &super::dice::Dice, index: usize) -> &Theme {
        let least = self
            .themes
            .iter()
            .map(|theme| theme.weight)
            .filter(|&weight| weight > 0.0)
            .fold(f32::MAX, f32::min);
        let copies = |theme: &Theme| (theme.weight / least).round().min(100.0) as usize;
        let mut deck = Vec::from_iter(
            self.themes
                .iter()
                .flat_map(|theme| std::iter::repeat_n(theme, copies(theme))),
        );
        dice.fork("themes", index / deck.len()).shuffle(&mut deck);
        deck[index % deck.len()]
    }
}
