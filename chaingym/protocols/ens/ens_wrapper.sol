// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";

bytes32 constant ETH_NODE = keccak256(abi.encode(0, keccak256("eth")));

function subnode(bytes32 parent, bytes32 label) pure returns (bytes32) {
    return keccak256(abi.encode(parent, label));
}

interface Registry {
    function owner(bytes32 node) external view returns (address);
    function isApprovedForAll(address owner, address operator) external view returns (bool);
    function setOwner(bytes32 node, address owner) external;
    function setResolver(bytes32 node, address resolver) external;
    function setSubnodeRecord(bytes32 node, bytes32 label, address owner, address resolver, uint64 ttl) external;
}

interface Registrar {
    function available(uint256 id) external view returns (bool);
    function nameExpires(uint256 id) external view returns (uint256);
    function ownerOf(uint256 id) external view returns (address);
    function isApprovedForAll(address owner, address operator) external view returns (bool);
    function register(uint256 id, address owner, uint256 duration) external returns (uint256);
    function renew(uint256 id, uint256 duration) external returns (uint256);
    function reclaim(uint256 id, address owner) external;
    function transferFrom(address from, address to, uint256 id) external;
    function safeTransferFrom(address from, address to, uint256 id) external;
}

/// Holds a name in the registrar and the registry, and issues an ERC-1155 token for it whose id is its namehash.
contract NameWrapperStandIn is ERC1155("") {
    struct Name {
        address owner;
        uint32 fuses;
        uint64 expiry; // with the grace period
    }

    uint32 private constant CANNOT_UNWRAP = 1;
    uint32 private constant CANNOT_BURN_FUSES = 2;
    uint32 private constant CANNOT_TRANSFER = 4;
    uint32 private constant CANNOT_SET_RESOLVER = 8;
    uint32 private constant DOT_ETH_FUSES = 3 << 16;
    uint64 private constant GRACE_PERIOD = 90 days;

    Registry public immutable ens;
    Registrar public immutable registrar;
    address private immutable controller;
    mapping(bytes32 => bytes) public names;
    mapping(bytes32 => Name) private held;

    event NameWrapped(bytes32 indexed node, bytes name, address owner, uint32 fuses, uint64 expiry);
    event NameUnwrapped(bytes32 indexed node, address owner);
    event FusesSet(bytes32 indexed node, uint32 fuses);

    error Unauthorised(bytes32 node, address addr);
    error OperationProhibited(bytes32 node);
    error IncorrectTargetOwner(address owner);
    error LabelTooLong(string label);

    constructor(Registry registry, Registrar base, address onlyController) {
        (ens, registrar, controller) = (registry, base, onlyController);
    }

    modifier fromController() {
        require(msg.sender == controller, "Controllable: Caller is not a controller");
        _;
    }

    modifier unless(bytes32 node, uint32 fuse) {
        require(canModifyName(node, msg.sender), Unauthorised(node, msg.sender));
        require(held[node].fuses & fuse == 0, OperationProhibited(node));
        _;
    }

    function getData(uint256 id) public view returns (address owner, uint32 fuses, uint64 expiry) {
        Name memory name = held[bytes32(id)];
        return name.expiry < block.timestamp ? (address(0), 0, name.expiry) : (name.owner, name.fuses, name.expiry);
    }

    function ownerOf(uint256 id) public view returns (address owner) {
        (owner,,) = getData(id);
    }

    function balanceOf(address account, uint256 id) public view override returns (uint256) {
        return ownerOf(id) == account ? 1 : 0;
    }

    function isWrapped(bytes32 node) external view returns (bool) {
        return ownerOf(uint256(node)) != address(0);
    }

    function canModifyName(bytes32 node, address addr) public view returns (bool) {
        Name memory name = held[node];
        return (name.owner == addr || isApprovedForAll(name.owner, addr)) && block.timestamp + GRACE_PERIOD <= name.expiry;
    }

    function registerAndWrapETH2LD(
        string calldata label,
        address wrappedOwner,
        uint256 duration,
        address resolver,
        uint16 ownerControlledFuses
    ) external fromController returns (uint256 registrarExpiry) {
        registrarExpiry = registrar.register(uint256(keccak256(bytes(label))), address(this), duration);
        issue(label, wrappedOwner, ownerControlledFuses, resolver);
    }

    function wrapETH2LD(string calldata label, address wrappedOwner, uint16 ownerControlledFuses, address resolver)
        external
        returns (uint64 expiry)
    {
        uint256 id = uint256(keccak256(bytes(label)));
        address registrant = registrar.ownerOf(id);
        require(
            registrant == msg.sender || registrar.isApprovedForAll(registrant, msg.sender),
            Unauthorised(subnode(ETH_NODE, bytes32(id)), msg.sender)
        );
        registrar.transferFrom(registrant, address(this), id);
        registrar.reclaim(id, address(this));
        return issue(label, wrappedOwner, ownerControlledFuses, resolver);
    }

    function unwrapETH2LD(bytes32 labelhash, address registrant, address manager)
        external
        unless(subnode(ETH_NODE, labelhash), CANNOT_UNWRAP)
    {
        require(registrant != address(this), IncorrectTargetOwner(registrant));
        bytes32 node = subnode(ETH_NODE, labelhash);
        _burn(held[node].owner, uint256(node), 1);
        ens.setOwner(node, manager);
        emit NameUnwrapped(node, manager);
        registrar.safeTransferFrom(address(this), registrant, uint256(labelhash));
    }

    function renew(uint256 tokenId, uint256 duration) external fromController returns (uint256 expires) {
        expires = registrar.renew(tokenId, duration);
        held[subnode(ETH_NODE, bytes32(tokenId))].expiry = uint64(expires) + GRACE_PERIOD;
    }

    function setResolver(bytes32 node, address resolver) external unless(node, CANNOT_SET_RESOLVER) {
        ens.setResolver(node, resolver);
    }

    function setFuses(bytes32 node, uint16 ownerControlledFuses)
        external
        unless(node, CANNOT_BURN_FUSES)
        returns (uint32 old)
    {
        old = held[node].fuses;
        emit FusesSet(node, held[node].fuses = burnable(node, old | ownerControlledFuses));
    }

    /// No other fuse may be burnt while the name can still be unwrapped.
    function burnable(bytes32 node, uint32 fuses) private pure returns (uint32) {
        require(uint16(fuses) == 0 || fuses & CANNOT_UNWRAP != 0, OperationProhibited(node));
        return fuses;
    }

    function issue(string calldata label, address owner, uint16 fuses, address resolver) private returns (uint64 expiry) {
        require(bytes(label).length <= 255, LabelTooLong(label));
        require(owner != address(this), IncorrectTargetOwner(owner));
        bytes32 node = subnode(ETH_NODE, keccak256(bytes(label)));
        if (held[node].owner != address(0)) _burn(held[node].owner, uint256(node), 1); // it had expired
        expiry = uint64(registrar.nameExpires(uint256(keccak256(bytes(label))))) + GRACE_PERIOD;
        held[node] = Name(owner, burnable(node, fuses | DOT_ETH_FUSES), expiry);
        names[node] = abi.encodePacked(uint8(bytes(label).length), label, "\x03eth\x00");
        _mint(owner, uint256(node), 1, "");
        emit NameWrapped(node, names[node], owner, fuses | DOT_ETH_FUSES, expiry);
        if (resolver != address(0)) ens.setResolver(node, resolver);
    }

    function _update(address from, address to, uint256[] memory ids, uint256[] memory amounts) internal override {
        super._update(from, to, ids, amounts);
        for (uint256 i; i < ids.length; i++) {
            Name storage name = held[bytes32(ids[i])];
            require(amounts[i] == 1, "ERC1155: insufficient balance for transfer");
            if (from != address(0) && to != address(0)) {
                bool live = block.timestamp + GRACE_PERIOD <= name.expiry;
                require(live && name.fuses & CANNOT_TRANSFER == 0, OperationProhibited(bytes32(ids[i])));
            }
            name.owner = to;
        }
    }
}
