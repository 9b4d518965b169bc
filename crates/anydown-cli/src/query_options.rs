//! The `--time` and `--channel` flags, which several commands share.

use anydown::field::Batch;
use anydown::glam::Vec3;
use anydown::{Query, Scene};

use crate::terminal::{self, escape};

/// The latest scene time in seconds, about 32 years. Much later, the position of a moving source
/// would overflow.
const MAX_SECONDS: f64 = 1e9;

/// The time and the channel of a command's gravity queries.
#[derive(clap::Args)]
pub(crate) struct QueryOptions {
    /// Seconds of scene time
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = parse_time, allow_hyphen_values = true)]
    pub(crate) time: f64,
    /// Ask on this channel
    #[arg(long, value_name = "C")]
    pub(crate) channel: Option<String>,
}

fn parse_time(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(time) if time.abs() <= MAX_SECONDS => Ok(time),
        _ => Err(format!(
            "give a number of seconds from -{MAX_SECONDS:e} to {MAX_SECONDS:e}"
        )),
    }
}

impl QueryOptions {
    /// Warns if nothing in `scene` names the channel, which is then probably misspelled.
    pub(crate) fn warn_of_unknown_channel(&self, scene: &Scene) {
        let Some(channel) = &self.channel else { return };
        let source_channels = scene.sources.iter().flat_map(|source| &source.channels);
        let body_channels = scene.bodies.iter().filter_map(|body| body.channel.as_ref());
        let nearest = source_channels
            .chain(body_channels)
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

    /// Returns a query for the gravity at `point`.
    pub(crate) fn at(&self, point: Vec3) -> Query<'_> {
        Query::new(point, self.time).channel(self.channel.as_deref())
    }

    /// Returns a batch query, for many points at once.
    pub(crate) fn batch(&self) -> Batch<'_> {
        Batch::at(self.time).channel(self.channel.as_deref())
    }
}
