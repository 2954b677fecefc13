//! What hidden suites share. They meet a contract through its ABI alone, so all values are felts.
//! Cheatcodes are called by name, here, because the grader renames them for each run.
use starknet::SyscallResult;
use starknet::syscalls::{call_contract_syscall, deploy_syscall};
use starknet::testing::cheatcode;

pub const DEPLOYER: felt252 = 'deployer';
pub const ALICE: felt252 = 'alice';
pub const BOB: felt252 = 'bob';
pub const CAROL: felt252 = 'carol';
pub const MAX: felt252 = 0xffffffffffffffff;

#[inline(never)]
pub fn deploy(class_hash: felt252, salt: felt252) -> felt252 {
    cheatcode::<'set_contract_address'>([DEPLOYER].span());
    let (address, _) = deploy_syscall(class_hash.try_into().unwrap(), salt, [].span(), false).unwrap();
    address.into()
}

#[inline(never)]
pub fn wait(seconds: felt252) {
    cheatcode::<'set_block_timestamp'>([starknet::get_block_timestamp().into() + seconds].span());
}

/// The oldest unread event: the number of its keys, the keys, the length of its data, and the data. Or nothing.
fn pop_event(c: felt252) -> Span<felt252> {
    cheatcode::<'pop_log'>([c].span())
}

#[inline(never)]
pub fn call(c: felt252, caller: felt252, function: felt252, arguments: Span<felt252>) -> SyscallResult<Span<felt252>> {
    while !pop_event(c).is_empty() {};
    cheatcode::<'set_contract_address'>([caller].span());
    call_contract_syscall(c.try_into().unwrap(), function, arguments)
}

#[inline(never)]
pub fn ok(c: felt252, caller: felt252, function: felt252, arguments: Span<felt252>) {
    assert(call(c, caller, function, arguments).is_ok(), 'refused');
}

#[inline(never)]
pub fn answers(c: felt252, caller: felt252, function: felt252, arguments: Span<felt252>, expected: Span<felt252>) {
    assert(call(c, caller, function, arguments).unwrap() == expected, 'wrong answer');
}

#[inline(never)]
pub fn shows(c: felt252, view: felt252, arguments: Span<felt252>, expected: felt252) {
    answers(c, 'viewer', view, arguments, [expected].span());
}

#[inline(never)]
pub fn fails(c: felt252, caller: felt252, error: felt252, function: felt252, arguments: Span<felt252>) {
    assert(*call(c, caller, function, arguments).unwrap_err()[0] == error, 'wrong error');
}

/// The call succeeds, unless the function belongs to a part that was cut out.
#[inline(never)]
pub fn unless_cut(c: felt252, caller: felt252, function: felt252, arguments: Span<felt252>) {
    if let Result::Err(reason) = call(c, caller, function, arguments) {
        assert(*reason[0] == 'not implemented', 'refused');
    }
}

/// The last call emitted this event. Any of its first fields may be keys.
#[inline(never)]
pub fn emitted(c: felt252, name: felt252, fields: Span<felt252>) {
    loop {
        let event = pop_event(c);
        let keys: usize = (*event.get(0).expect('no such event').unbox()).try_into().unwrap();
        if keys != 0 && *event[1] == name {
            let mut found = array![];
            found.append_span(event.slice(2, keys - 1));
            found.append_span(event.slice(keys + 2, event.len() - keys - 2));
            if found.span() == fields {
                break;
            }
        }
    }
}
