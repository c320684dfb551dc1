//! Determines whether a document writes `03/04/2021` with the day or the month first.

use std::cell::OnceCell;

use jiff::civil::Date;
use language::Language;

use crate::ranking::sum_weights;
use crate::sheet::Sheet;
use crate::values::address::{Postcode, find_postcode};
use crate::values::date::{DateOrder, DateValue};
use crate::vocabulary::Term;

/// Languages whose speakers do not all write the day first.
const MIXED_ORDER_LANGUAGES: [&str; 6] = ["en", "und", "zh", "ja", "ko", "tl"];
const MAX_CELLS: usize = 600;

/// Resolves the ambiguous dates of one document. The order is inferred when the first one needs it.
pub struct DateResolver<'s, 'a> {
    sheet: &'s Sheet<'a>,
    language: Language,
    order: OnceCell<Option<DateOrder>>,
}

impl<'s, 'a> DateResolver<'s, 'a> {
    pub fn new(sheet: &'s Sheet<'a>, language: Language) -> Self {
        Self { sheet, language, order: OnceCell::new() }
    }

    pub fn resolve_date(&self, value: DateValue) -> Option<Date> {
        value.resolve(None).or_else(|| {
            value.resolve(*self.order.get_or_init(|| infer_date_order(self.sheet, self.language)))
        })
    }
}

/// Uses the document's other dates, and else its language, addresses, currencies and taxes. Returns `None` if
/// there is no evidence, or if it conflicts.
fn infer_date_order(sheet: &Sheet, language: Language) -> Option<DateOrder> {
    let cells = || sheet.cells.iter().take(MAX_CELLS);
    let values: Vec<DateValue> = cells().flat_map(|cell| cell.dates()).map(|date| date.value).collect();
    let shows_order = |order: DateOrder| {
        values.iter().any(|value| match value {
            DateValue::Ordered(_, shown_order) => *shown_order == order,
            // The same date is also written in words.
            DateValue::Ambiguous { .. } => {
                value.resolve(Some(order)).is_some_and(|date| values.contains(&DateValue::Certain(date)))
            }
            DateValue::Certain(_) => false,
        })
    };
    let has_term = |term: Term| cells().any(|cell| cell.tokens().has(term));
    let postcodes: Vec<Postcode> = cells().filter_map(|cell| find_postcode(cell.tokens())).collect();
    let currencies: Vec<&str> =
        cells().flat_map(|cell| cell.amounts()).filter_map(|amount| amount.currency).collect();
    let day_first_score = sum_weights([
        (shows_order(DateOrder::DayFirst), 10.0),
        (shows_order(DateOrder::MonthFirst), -10.0),
        (!MIXED_ORDER_LANGUAGES.contains(&language.code()), 2.0),
        (postcodes.iter().any(|postcode| matches!(postcode, Postcode::British | Postcode::BeforeTown)), 3.0),
        (postcodes.contains(&Postcode::American), -4.0),
        (currencies.iter().any(|code| !["", "USD", "CAD", "PHP", "JPY", "CNY"].contains(code)), 2.0),
        (currencies.contains(&"USD"), -1.0),
        (has_term(Term::DayFirst), 2.0),
        (has_term(Term::MonthFirst), -2.0),
    ]);
    match day_first_score {
        2.0.. => Some(DateOrder::DayFirst),
        ..=-2.0 => Some(DateOrder::MonthFirst),
        _ => None,
    }
}
