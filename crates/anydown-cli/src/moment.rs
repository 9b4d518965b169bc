use anydown::field::Batch;
use anydown::glam::Vec3;
use anydown::{Query, Scene};

use crate::terminal::{self, escape};

/// The latest scene time in seconds, about 32 years. Much later, the position of a moving source would overflow.
const MAX_SECONDS: f64 = 1e9;

/// When a field is asked, and on which channel.
#[derive(clap::Args)]
pub(crate) struct Moment {
    /// Seconds of scene time
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = seconds, allow_hyphen_values = true)]
    pub(crate) time: f64,
    /// Ask on this channel
    #[arg(long, value_name = "C")]
    pub(crate) channel: Option<String>,
}

fn seconds(text: &str) -> Result<f64, String> {
    let time = text
        .parse()
        .ok()
        .filter(|time: &f64| time.abs() <= MAX_SECONDS);
    time.ok_or_else(|| format!("give a number of seconds from -{MAX_SECONDS:e} to {MAX_SECONDS:e}"))
}

impl Moment {
    /// Warns if nothing in `scene` names the channel, which is then probably misspelled.
    pub(crate) fn warn_of_unknown_channel(&self, scene: &Scene) {
        let Some(channel) = &self.channel else { return };
        let of_sources = scene.sources.iter().flat_map(|source| &source.channels);
        let of_bodies = scene.bodies.iter().filter_map(|body| body.channel.as_ref());
        let nearest = of_sources
            .chain(of_bodies)
            .min_by_key(|known| strsim::damerau_levenshtein(known, channel));
        let advice = match nearest {
            Some(known) if known == channel => return,
            Some(known) => format!("the nearest name is `{}`", escape(known)),
            None => "it has no channels".to_owned(),
        };
        terminal::warn(format_args!(
            "nothing in the scene names the channel `{}`; {advice}",
            escape(channel)
        ));
    }

    pub(crate) fn query(&self, point: Vec3) -> Query<'_> {
        Query::new(point, self.time).channel(self.channel.as_deref())
    }

    pub(crate) fn batch(&self) -> Batch<'_> {
        Batch::at(self.time).channel(self.channel.as_deref())
    }
}
