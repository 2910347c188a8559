use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Report;
use crate::Status;

pub fn junit(report: &Report) -> String {
    let mut document = quick_junit::Report::new("contract verification");
    for contract in &report.contracts {
        let mut suite = TestSuite::new(contract.title());
        for case in &contract.cases {
            let mut status = match case.outcome.status {
                Status::Passed => TestCaseStatus::success(),
                _ if !case.blocks() => TestCaseStatus::skipped(),
                Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
                _ => TestCaseStatus::non_success(NonSuccessKind::Error),
            };
            status.set_message(case.verdict()).set_description(case.details());
            let mut test = TestCase::new(case.title(), status);
            test.set_classname(&contract.consumer).set_time(case.outcome.time);
            suite.add_test_case(test);
        }
        document.add_test_suite(suite);
    }
    if report.fails_as_a_whole() {
        let status = TestCaseStatus::non_success(NonSuccessKind::Error);
        let mut suite = TestSuite::new("the run");
        suite.add_test_case(TestCase::new(report.conclusion(), status));
        document.add_test_suite(suite);
    }
    document.to_string().expect("writing to a string does not fail")
}
