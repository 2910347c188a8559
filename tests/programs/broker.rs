fn main() -> std::process::ExitCode {
    contract_broker::main()
}
