//! How long a table keeps the files of its earlier versions.

use std::collections::BTreeMap;

use chrono::TimeDelta;

use crate::TableFormat;
use crate::text::count;

/// Under this, a vacuum can delete the files of a write that is still running.
pub const SAFE_RETENTION: TimeDelta = TimeDelta::days(7);
const DELTA_FILES: &str = "delta.deletedFileRetentionDuration";
const DELTA_LOG: &str = "delta.logRetentionDuration";
const ICEBERG_AGE: &str = "history.expire.max-snapshot-age-ms";
const ICEBERG_DEFAULT: TimeDelta = TimeDelta::days(5);
/// Expiry spares uncommitted files, so only slow readers are at risk.
const ICEBERG_SAFE: TimeDelta = TimeDelta::days(1);
const HUDI_COMMITS: [&str; 2] = ["hoodie.clean.commits.retained", "hoodie.cleaner.commits.retained"];
const HUDI_DEFAULT: u64 = 10;
const HUDI_SAFE: u64 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retention {
    Time { property: &'static str, kept: TimeDelta, safe: TimeDelta },
    Commits { property: &'static str, kept: u64, safe: u64 },
}

impl Retention {
    pub const DELTA_PROPERTY: &str = DELTA_FILES;

    /// That of its data files. A property that cannot be parsed counts as absent.
    pub fn of_files(format: TableFormat, properties: &BTreeMap<String, String>) -> Option<Self> {
        let stated = |key: &str| {
            properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, text)| text.trim())
        };
        Some(match format {
            TableFormat::Delta => Self::Time {
                property: DELTA_FILES,
                kept: stated(DELTA_FILES).and_then(parse_interval).unwrap_or(SAFE_RETENTION),
                safe: SAFE_RETENTION,
            },
            TableFormat::Iceberg => {
                let kept =
                    stated(ICEBERG_AGE).and_then(|text| TimeDelta::try_milliseconds(text.parse().ok()?));
                Self::Time {
                    property: ICEBERG_AGE,
                    kept: kept.unwrap_or(ICEBERG_DEFAULT),
                    safe: ICEBERG_SAFE,
                }
            }
            TableFormat::Hudi => {
                let found = HUDI_COMMITS.into_iter().find_map(|key| Some((key, stated(key)?.parse().ok()?)));
                let (property, kept) = found.unwrap_or((HUDI_COMMITS[0], HUDI_DEFAULT));
                Self::Commits { property, kept, safe: HUDI_SAFE }
            }
            TableFormat::Parquet => return None,
        })
    }

    /// A Delta table's own retention of files, if it is stated in a way that is not understood.
    pub fn unreadable(properties: &BTreeMap<String, String>) -> Option<&str> {
        let (_, text) = properties.iter().find(|(key, _)| key.eq_ignore_ascii_case(DELTA_FILES))?;
        parse_interval(text).is_none().then_some(text)
    }

    /// The same, unless only that of a Delta table's log is short.
    pub fn riskiest(format: TableFormat, properties: &BTreeMap<String, String>) -> Option<Self> {
        let files = Self::of_files(format, properties)?;
        let log = properties.get(DELTA_LOG).filter(|_| format == TableFormat::Delta && !files.is_short());
        let log = log.and_then(|text| parse_interval(text));
        let log = log.map(|kept| Self::Time { property: DELTA_LOG, kept, safe: SAFE_RETENTION });
        Some(log.filter(|log| log.is_short()).unwrap_or(files))
    }

    pub fn is_short(self) -> bool {
        match self {
            Self::Time { kept, safe, .. } => kept < safe,
            Self::Commits { kept, safe, .. } => kept < safe,
        }
    }

    pub fn property(self) -> &'static str {
        let (Self::Time { property, .. } | Self::Commits { property, .. }) = self;
        property
    }

    pub fn time(self) -> Option<TimeDelta> {
        if let Self::Time { kept, .. } = self { Some(kept) } else { None }
    }

    /// A value for its property that is safe.
    pub(super) fn safe_value(self) -> String {
        match self.property() {
            DELTA_FILES => "interval 7 days".into(),
            DELTA_LOG => "interval 30 days".into(),
            ICEBERG_AGE => SAFE_RETENTION.num_milliseconds().to_string(),
            _ => HUDI_DEFAULT.to_string(),
        }
    }
}

/// In the largest unit that is exact, or else in seconds.
pub fn duration_text(duration: TimeDelta) -> String {
    let seconds = duration.num_seconds().max(0).unsigned_abs();
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let fits =
        |(length, _): &(u64, &str)| seconds.is_multiple_of(*length) && (seconds > 0 || *length == 3600);
    let (length, unit) = units.into_iter().find(fits).unwrap_or((1, "second"));
    count(seconds / length, unit)
}

/// Spark's spelling, such as `interval 1 week 12 hours`.
fn parse_interval(text: &str) -> Option<TimeDelta> {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split_whitespace().skip_while(|word| *word == "interval").collect();
    let (parts, []) = words.as_chunks::<2>() else { return None };
    let micros = parts.iter().try_fold(0.0, |sum, [amount, unit]| {
        let length = match unit.trim_end_matches('s') {
            "week" => 604_800e6,
            "day" => 86_400e6,
            "hour" => 3600e6,
            "minute" => 60e6,
            "second" => 1e6,
            "millisecond" => 1e3,
            "microsecond" => 1.0,
            "nanosecond" => 1e-3,
            _ => return None,
        };
        Some(sum + length * amount.parse::<f64>().ok()?)
    })?;
    (!parts.is_empty() && micros >= 0.0).then(|| TimeDelta::microseconds(micros as i64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_read_as_spark_reads_it() {
        let cases = [
            ("interval 7 days", Some(168)),
            ("INTERVAL 1 Week 12 hours", Some(180)),
            ("0 hours", Some(0)),
            (" 120  minutes", Some(2)),
            ("interval", None),
            ("7", None),
            ("1 month", None),
            ("-1 days", None),
            ("nan days", None),
        ];
        for (text, hours) in cases {
            assert_eq!(parse_interval(text).map(|time| time.num_hours()), hours, "{text}");
            let properties = BTreeMap::from([(DELTA_FILES.into(), text.into())]);
            assert_eq!(Retention::unreadable(&properties), hours.is_none().then_some(text));
        }
    }

    #[test]
    fn a_duration_takes_its_largest_exact_unit() {
        let texts = [0, 59, 5400, 86_400, 90_000].map(|seconds| duration_text(TimeDelta::seconds(seconds)));
        assert_eq!(texts, ["0 hours", "59 seconds", "90 minutes", "1 day", "25 hours"]);
    }
}
