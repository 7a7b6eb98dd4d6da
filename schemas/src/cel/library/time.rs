//! Functions of timestamps and durations.

use jiff::civil::DateTime;

use super::operators::signed;
use super::{FunctionByRelease, FunctionTable, Run};
use crate::cel::call_cost::CallCost;
use crate::cel::value::{EvalResult, Value};
use crate::go_time::SECOND;
use crate::release::Server;

pub(super) fn declare(table: &mut FunctionTable) {
    table.function("+(duration, timestamp) -> timestamp", CallCost::Unit, |args| {
        args[1].timestamp()?.plus((*args[0].duration()?).into())
    });
    table.function("+(timestamp, duration) -> timestamp", CallCost::Unit, |args| {
        args[0].timestamp()?.plus((*args[1].duration()?).into())
    });
    table.function("-(timestamp, duration) -> timestamp", CallCost::Unit, |args| {
        args[0].timestamp()?.plus(-i128::from(*args[1].duration()?))
    });
    table.function("-(timestamp, timestamp) -> duration", CallCost::Unit, |args| {
        signed(Some(args[0].timestamp()?.nanoseconds() - args[1].timestamp()?.nanoseconds())).map(Value::Duration)
    });

    let parts: [(&str, FunctionByRelease); 10] = [
        ("getFullYear", |args, server| part(args, server, DateTime::year)),
        ("getMonth", |args, server| part(args, server, |clock| clock.month() - 1)),
        ("getDayOfYear", |args, server| part(args, server, |clock| clock.day_of_year() - 1)),
        ("getDayOfMonth", |args, server| part(args, server, |clock| clock.day() - 1)),
        ("getDate", |args, server| part(args, server, DateTime::day)),
        ("getDayOfWeek", |args, server| part(args, server, |clock| clock.weekday().to_sunday_zero_offset())),
        ("getHours", |args, server| part(args, server, DateTime::hour)),
        ("getMinutes", |args, server| part(args, server, DateTime::minute)),
        ("getSeconds", |args, server| part(args, server, DateTime::second)),
        ("getMilliseconds", |args, server| part(args, server, DateTime::millisecond)),
    ];
    for (name, function) in parts {
        table.add(&format!("timestamp.{name}() -> int"), true, CallCost::Unit, Run::ByRelease(function));
        table.add(&format!("timestamp.{name}(string) -> int"), true, CallCost::Unit, Run::ByRelease(function));
    }
    table.method("duration.getHours() -> int", CallCost::Unit, |args| whole(args, 3600 * SECOND));
    table.method("duration.getMinutes() -> int", CallCost::Unit, |args| whole(args, 60 * SECOND));
    table.method("duration.getSeconds() -> int", CallCost::Unit, |args| whole(args, SECOND));
    table.method("duration.getMilliseconds() -> int", CallCost::Unit, |args| whole(args, SECOND / 1000));
}

fn part<'a, T: Into<i64>>(args: &[Value<'a>], server: &Server, pick: fn(DateTime) -> T) -> EvalResult<'a> {
    let time = args[0].timestamp()?;
    let offset = args.get(1).map_or(Ok(0), |zone| time.offset_in(zone.text()?, server))?;
    Ok(Value::Int(pick(time.clock(offset)?).into()))
}

fn whole<'a>(args: &[Value<'a>], unit: i64) -> EvalResult<'a> {
    Ok(Value::Int(args[0].duration()? / unit))
}
