//! Chooses the total among the amounts on a page, by its label and by arithmetic.

use super::amount_label::{LabelledAmount, Role, collect_amounts};
use crate::DocumentType;
use crate::ranking::{select_best, sum_weights};
use crate::sheet::Sheet;
use crate::values::amount::Amount;

const MIN_TOTAL_SCORE: f32 = 4.0;
const MAX_ADDEND_DISTANCE: usize = 8;

/// Returns the amount to pay, or that was paid. For a payslip it is the net pay, and for a policy the premium.
pub fn find_total(sheet: &Sheet, document_type: DocumentType) -> Option<Amount> {
    let amounts = collect_amounts(sheet, document_type);
    let get_cents = |index: usize| amounts[index].amount.cents.abs();
    let change_index = amounts.iter().position(|other| other.role == Role::Change);
    // The amount before the change is the one tendered, whatever its label.
    let payment_indexes = (0..amounts.len()).filter(|&index| {
        matches!(amounts[index].role, Role::Tendered | Role::Card) || change_index == Some(index + 1)
    });
    let paid_cents: Vec<(usize, i64)> =
        payment_indexes.map(|index| (index, get_cents(index) - change_index.map_or(0, get_cents))).collect();
    let totals = amounts.iter().filter(|other| matches!(other.role, Role::Total(_)));
    let max_total = totals.map(|other| other.amount.cents.abs()).max().unwrap_or(0);
    let max_amount = (0..amounts.len()).map(get_cents).max();
    let candidates =
        amounts.iter().enumerate().filter(|(_, candidate)| candidate.amount.cents != 0).filter_map(
            |(index, candidate)| {
                let label_score = match candidate.role {
                    Role::Total(score) => score,
                    Role::Card if document_type == DocumentType::Receipt => 4.0,
                    Role::Unknown | Role::Part if document_type == DocumentType::Receipt => 0.5,
                    // With the weight of a sum, it just reaches the minimum, so any known label wins.
                    Role::Unknown
                        if document_type == DocumentType::Invoice && Some(get_cents(index)) == max_amount =>
                    {
                        2.5
                    }
                    _ => return None,
                };
                let score = sum_weights([
                    (
                        paid_cents.iter().any(|&(payment_index, cents)| {
                            payment_index != index && cents == get_cents(index)
                        }),
                        3.5,
                    ),
                    (
                        is_sum(
                            candidate.amount.cents,
                            &amounts[index.saturating_sub(MAX_ADDEND_DISTANCE)..index],
                        ),
                        1.5,
                    ),
                    (get_cents(index) == max_total, 1.0),
                    // A tax summary with its own total follows the payment.
                    (change_index.is_some_and(|change_index| index > change_index), -2.0),
                ]);
                Some((label_score + score + index as f32 / amounts.len() as f32 * 0.4, candidate.amount))
            },
        );
    select_best(candidates, MIN_TOTAL_SCORE)
        .or_else(|| find_only_amount(&amounts).filter(|_| document_type != DocumentType::Policy))
}

/// Whether `cents` is the sum of any two of `preceding`, or of a run of its last amounts.
fn is_sum(cents: i64, preceding: &[LabelledAmount]) -> bool {
    let addends: Vec<i64> =
        preceding.iter().map(|other| other.amount.cents).filter(|&addend| addend != 0).collect();
    (0..addends.len().saturating_sub(1)).any(|first| {
        addends[first..].iter().sum::<i64>() == cents
            || addends[first + 1..].contains(&(cents - addends[first]))
    })
}

/// Returns the amount of a document that states only one.
fn find_only_amount(amounts: &[LabelledAmount]) -> Option<Amount> {
    let first = amounts.first().filter(|first| first.role != Role::Part)?.amount;
    amounts
        .iter()
        .all(|other| other.amount.cents == first.cents && other.amount.currency.is_some())
        .then_some(first)
}
