use crate::support::{Reply, TestBroker};

#[test]
fn answers_carry_a_request_id_and_are_counted() {
    let broker = TestBroker::start();
    let id = |given| {
        Reply::from(broker.request("GET", "/matrix").header("x-request-id", given)).headers["x-request-id"].clone()
    };
    assert_eq!(id("from-the-proxy"), "from-the-proxy");
    assert_ne!(id("not plain"), id("not plain"));
    let count = r#"contract_broker_request_duration_seconds_count{call="gate",status="400"} 3"#;
    assert!(broker.get("/metrics").text.contains(count));
}
