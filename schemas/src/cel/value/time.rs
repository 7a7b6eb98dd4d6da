//! Timestamps.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};
use jiff::tz::TimeZone;

use super::{EvalError, EvalResult, Value};
use crate::go_time::Time;
use crate::release::{Server, changes};

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

#[derive(Clone, Copy)]
pub(in crate::cel) struct Timestamp {
    since_epoch: SignedDuration,
    /// The offset from UTC in seconds. It shows only when the timestamp becomes a string.
    offset: i64,
}

impl From<Time> for Timestamp {
    fn from(time: Time) -> Self {
        let since_epoch = time.local.duration_since(EPOCH) - SignedDuration::from_secs(time.offset);
        Self { since_epoch, offset: time.offset }
    }
}

impl Timestamp {
    pub const EPOCH: Self = Self { since_epoch: SignedDuration::ZERO, offset: 0 };

    pub fn nanoseconds(self) -> i128 {
        self.since_epoch.as_nanos()
    }

    /// Returns whether this is the start of the year 1, which is Go's zero time.
    pub fn is_zero(self) -> bool {
        self.clock(0).is_ok_and(|clock| clock == civil::datetime(1, 1, 1, 0, 0, 0, 0))
    }

    /// Adds a duration. The result must be in the years 1 to 9999.
    pub fn plus<'a>(self, nanoseconds: i128) -> EvalResult<'a> {
        let since_epoch = SignedDuration::try_from_nanos_i128(self.nanoseconds() + nanoseconds).ok_or_else(overflow)?;
        let later = Self { since_epoch, ..self };
        if later.clock(0)?.year() < 1 { Err(overflow()) } else { Ok(Value::Timestamp(later)) }
    }

    pub fn clock(self, offset: i64) -> Result<DateTime, EvalError> {
        EPOCH.checked_add(self.since_epoch.saturating_add(SignedDuration::from_secs(offset))).map_err(|_| overflow())
    }

    /// Returns the offset of a zone such as `Europe/Paris` or `-08:00`, at this time.
    pub fn offset_in(self, zone: &str, server: &Server) -> Result<i64, EvalError> {
        let Some((hours, minutes)) = zone.split_once(':') else {
            let unknown = |_| format!("unknown time zone {zone}");
            let zone = if matches!(zone, "" | "UTC" | "Local") {
                TimeZone::UTC
            } else {
                TimeZone::get(zone).map_err(unknown)?
            };
            let instant = jiff::Timestamp::from_duration(self.since_epoch).unwrap_or(jiff::Timestamp::MAX);
            return Ok(zone.to_offset(instant).seconds().into());
        };
        let number = |text: &str| {
            text.parse::<i32>().map(i64::from).map_err(|_| format!("strconv.Atoi: parsing {text:?}: invalid syntax"))
        };
        let (hours, minutes) = (number(hours)?, number(minutes)?);
        if hours.abs() > 23 && server.has(changes::ZONE_LIMITS) {
            return Err(format!("timezone offset hours out of range [-23, 23]: {zone}").into());
        }
        if !(0..60).contains(&minutes) && server.has(changes::ZONE_LIMITS) {
            return Err(format!("timezone offset minutes out of range [0, 59]: {zone}").into());
        }
        Ok(hours * 3600 + minutes * if zone.starts_with('-') { -60 } else { 60 })
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.clock(self.offset).unwrap_or(DateTime::MAX))?;
        match self.offset.abs() / 60 {
            0 => f.write_str("Z"),
            minutes => write!(f, "{}{:02}:{:02}", if self.offset < 0 { '-' } else { '+' }, minutes / 60, minutes % 60),
        }
    }
}

fn overflow() -> EvalError {
    EvalError::new("timestamp overflow")
}
