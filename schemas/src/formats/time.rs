use std::sync::LazyLock;

use regex::Regex;

use super::is_like;

pub fn is_date(text: &str) -> bool {
    is_like!(text, "^[0-9]{4}-[0-9]{2}-[0-9]{2}$") && text.parse::<jiff::civil::Date>().is_ok()
}

/// Any character may stand before the fraction, and what follows a second `T` is not looked at.
pub fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['t', 'T']);
    parts.next().is_some_and(is_date)
        && parts.next().is_some_and(|time| {
            is_like!(time, "^([01][0-9]|2[0-3])(:[0-5][0-9]){2}(.[0-9]+)?([zZ]|[+-][0-9]{2}:[0-9]{2})$")
        })
}

/// Go's own syntax, or any text that somewhere holds a number and a unit.
pub fn is_duration(text: &str) -> bool {
    static AMOUNT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([0-9]+)[\t\n\f\r ]*([A-Za-zµ]+)").expect("the pattern is constant"));
    let is_unit =
        |unit: &str| is_like!(unit, "(?i)^((ns|us|µs|ms|s|m|h|hr|d|w|wk)$|nano|micro|milli|sec|min|hour|day|week)");
    let amounts = || AMOUNT.captures_iter(text).map(|amount| amount.extract::<2>().1);
    is_like!(text, r"^[+-]?(0|(([0-9]{1,18}(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$")
        || (amounts().all(|[count, _]| count.parse::<i64>().is_ok()) && amounts().any(|[_, unit]| is_unit(unit)))
}
