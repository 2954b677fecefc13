"""Which functions of NEAR, Cairo and Move source count as changing state. `check` plays such functions for real."""

import pytest

from chaingym.env.registry import load_task
from chaingym.tasks.code.cairo import writers as cairo
from chaingym.tasks.code.move.runner import _joined
from chaingym.tasks.code.move.source import published
from chaingym.tasks.code.near import writers as near

SUI = b"""
module p::main;
public struct Coin has key { id: UID, ledger: Ledger }
public struct Late { id: UID } has key;
public struct Ledger has store { total: u64 }
public fun writes(c: &mut Coin) {}
entry fun enters(c: &mut Self::Coin) {}
public(package) entry fun befriends(c: &mut Coin) {}
public fun consumes(a: &Coin, b: vector<Late>) {}
public fun `quoted`(c: & /* */ mut Coin) {}
public fun shares(ctx: &mut TxContext) { share(ctx) }
fun share(ctx: &mut TxContext) { transfer::share_object<Coin>(make(ctx)) }
public fun reads(c: &p::main::Coin): u64 { /* emit(1) */ b"emit(} "; c.ledger.total }
public fun credits(ledger: &mut Ledger) {}
public(package) fun helps(c: &mut Coin) {}
#[test_only] public fun tests(c: &mut Coin) {}
"""
SUI_OTHERS = b"""
module p::other { use p::main::Coin as C; use sui::event::emit as say;
    public fun aliased(c: &mut C) {} public fun says() { say(1) } }
#[test_only] module p::mock { public fun mocks(c: &mut p::main::Coin) {} }
"""
APTOS = b"""
module p::main {
    struct State has key { n: u64, list: vector<u64> }
    inline fun state(): &mut State { borrow_global_mut<State>(@p) }
    fun bump(self: &mut State) {}
    #[view] public fun through(): u64 { state().n }
    entry fun assigns() { State[@p].list[State[@p].n] = 1 }
    public fun adds() { (State[@p]).n += 1 }
    public fun borrows() { let s = &mut State[@p]; }
    public fun calls() { State[@p].bump() }
    public fun pushes() { State[@p].list.push_back(1) }
    #[mode(never)] public fun takes() { move_from<State>(@p); }
    #[test_only] public fun tests() { move_from<State>(@p); }
    public fun compares(): bool { let n = State[@p].n; State[@p].n == n && State[@p].n >= 1 }
    public fun reads(): u64 { State[@p].list.length() + borrow_global<State>(@p).n }
    public(friend) fun helps() { state(); }
    public fun changes_its_argument(s: &mut State) { s.bump() }
}
"""
CAIRO = b"""
use starknet::syscalls::storage_write_syscall as put;
#[starknet::contract]
mod Coin {
    #[abi(embed_v0)]
    impl Public of ICoin<ContractState> {
        fn writes(ref self: ContractState) {}
        fn reads(self: @ContractState) -> felt252 { self.writes.read(); 'write(}' } // put(
        fn unlocks(self: @ContractState) { self.sneak() }
        fn aliased(self: @ContractState) { put(0, 0, 0); }
        fn calls(self: @ContractState) { ICoinDispatcher { contract_address }.mint() }
    }
    #[generate_trait]
    impl Private of PrivateTrait {
        fn helps(ref self: ContractState) {}
        fn sneak(self: @ContractState) { let mut state = unsafe_new_contract_state(); state.helps() }
    }
    #[abi(per_item)] #[generate_trait]
    impl Mixed of MixedTrait {
        #[external(v0)] fn item(ref self: ContractState) {}
        fn inner(ref self: ContractState) {}
    }
    #[l1_handler] fn bridged(ref self: ContractState, from: felt252) {}
    #[constructor] fn constructor(ref self: ContractState) {}
}
#[cfg(test)] mod mock { #[external(v0)] fn mocks(ref self: ContractState) {} }
#[cfg(test)] mod tests;
pub mod part;
"""
RUST = b"""
#[near]
impl Coin {
    pub fn writes(&mut self, key: [u8; 32]) {}
    #[init(ignore_state)] pub fn resets() -> Self { todo!() }
    #[payable] pub fn paid(&mut self) {}
    pub fn stores(&self) { self.keep() }
    fn keep(&self) { env::storage_write(b"k", b"v"); }
    pub fn collects(&self) { Self::new().insert(1, 1); }
    fn new() -> LookupMap<u8, u8> { LookupMap::new(b"m") }
    pub fn reads<'a>(&'a self) -> Vec<char> { let _ = ('}', r#"" storage_write("#); Vec::new() } // &mut self
    pub fn version() -> u8 { 1 }
    // pub fn made_by_a_macro(&self) {}
}
#[no_mangle] pub extern "C" fn raw() {}
"""


def move_writers(language, *sources, package="p"):
    runner = load_task(f"build-bridge-whole-{language}").runner
    return runner._writers(_joined(published(dict(enumerate(sources)), package, runner.never)))


def test_sui():
    names = ["writes", "enters", "befriends", "consumes", "quoted", "shares"]
    expected = {*(f"main::{name}" for name in names), "other::aliased", "other::says"}
    assert move_writers("sui-move", SUI, SUI_OTHERS) == expected


def test_aptos():
    names = ["through", "assigns", "adds", "borrows", "calls", "pushes", "takes"]
    assert move_writers("aptos-move", APTOS) == {f"main::{name}" for name in names}


def test_cairo():
    files = {
        "src/lib.cairo": CAIRO,
        "src/part.cairo": b"#[embeddable_as(A)] impl B<T> of C<T> { fn embedded(ref self: ComponentState<T>) {} }",
        "src/tests.cairo": b"#[external(v0)] fn tested(ref self: ContractState) {}",
        "src/draft.cairo": b"#[external(v0)] fn unused(ref self: ContractState) {}",
    }
    assert cairo.writers(files) == {"writes", "unlocks", "aliased", "calls", "item", "bridged", "embedded"}


def test_near():
    calls = {"writes", "resets", "paid", "stores", "collects", "made_by_a_macro", "raw"}
    assert near.writers({"src/lib.rs": RUST}, [*calls, "reads", "version", near.GENERATED]) == calls


@pytest.mark.parametrize("system", ["stablecoin", "treasury", "bridge"])
def test_the_languages_agree_on_which_functions_of_a_system_change_state(system):
    def right(language):
        instance = load_task(f"build-{system}-whole-{language}").instance(0, {})
        return instance.runner, instance.files("workspace") | instance.solution()

    runner, files = right("solidity")
    expected = {name.split(".")[1].split("(")[0].lower() for name in runner.specified(files)}
    runner, files = right("near-rust")
    found = [near.writers(files, runner.specified(files)), cairo.writers(right("cairo")[1])]
    for language in ("sui-move", "aptos-move"):
        writers = move_writers(language, right(language)[1][f"sources/{system}.move"], package=system)
        found.append({name.split("::")[1] for name in writers} - {"create"})
    assert [{name.replace("_", "") for name in names} for names in found] == [expected] * 4
