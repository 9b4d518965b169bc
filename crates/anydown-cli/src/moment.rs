use anydown::Query;
use anydown::field::Batch;
use anydown::glam::Vec3;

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

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time: &f64| time.is_finite()).ok_or("give a finite number of seconds")
}

impl Moment {
    pub(crate) fn query(&self, point: Vec3) -> Query<'_> {
        Query::new(point, self.time).channel(self.channel.as_deref())
    }

    pub(crate) fn batch(&self) -> Batch<'_> {
        Batch::at(self.time).channel(self.channel.as_deref())
    }
}
