// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {Multicall} from "@openzeppelin/contracts/utils/Multicall.sol";
import {Strings} from "@openzeppelin/contracts/utils/Strings.sol";
import {ETH_NODE, NameWrapperStandIn, Registrar, Registry, subnode} from "./ens_wrapper.sol";

interface Feed {
    function latestAnswer() external view returns (int256);
}

/// Addresses, texts, content hashes and reverse names.
contract PublicResolverStandIn is Multicall {
    uint256 private constant ETH_COIN = 60;

    NameWrapperStandIn private immutable wrapper;
    address private immutable controller;
    address private immutable reverseRegistrar;
    mapping(bytes32 node => mapping(uint256 coinType => bytes)) private addresses;
    mapping(bytes32 node => mapping(string key => string)) public text;
    mapping(bytes32 node => bytes) public contenthash;
    mapping(bytes32 node => string) public name;
    mapping(address account => mapping(address operator => bool)) public isApprovedForAll;
    mapping(address owner => mapping(bytes32 node => mapping(address delegate => bool))) public isApprovedFor;

    event AddrChanged(bytes32 indexed node, address a);
    event AddressChanged(bytes32 indexed node, uint256 coinType, bytes newAddress);
    event TextChanged(bytes32 indexed node, string indexed indexedKey, string key, string value);
    event ContenthashChanged(bytes32 indexed node, bytes hash);
    event NameChanged(bytes32 indexed node, string name);
    event ApprovalForAll(address indexed owner, address indexed operator, bool approved);
    event Approved(address owner, bytes32 indexed node, address indexed delegate, bool indexed approved);

    constructor(NameWrapperStandIn names, address trustedController, address trustedReverseRegistrar) {
        (wrapper, controller, reverseRegistrar) = (names, trustedController, trustedReverseRegistrar);
    }

    modifier authorised(bytes32 node) {
        if (msg.sender != controller && msg.sender != reverseRegistrar) {
            address owner = wrapper.ens().owner(node);
            if (owner == address(wrapper)) owner = wrapper.ownerOf(uint256(node));
            require(owner == msg.sender || isApprovedForAll[owner][msg.sender] || isApprovedFor[owner][node][msg.sender]);
        }
        _;
    }

    /// ERC-165. Each kind of record is an interface of one function.
    function supportsInterface(bytes4 id) external pure returns (bool) {
        return id == this.supportsInterface.selector || id == bytes4(keccak256("addr(bytes32)"))
            || id == bytes4(keccak256("addr(bytes32,uint256)")) || id == this.text.selector
            || id == this.contenthash.selector || id == this.name.selector;
    }

    function addr(bytes32 node) external view returns (address) {
        return address(bytes20(addresses[node][ETH_COIN]));
    }

    function addr(bytes32 node, uint256 coinType) external view returns (bytes memory) {
        return addresses[node][coinType];
    }

    function setAddr(bytes32 node, address a) external {
        setAddr(node, ETH_COIN, abi.encodePacked(a));
    }

    function setAddr(bytes32 node, uint256 coinType, bytes memory a) public authorised(node) {
        emit AddressChanged(node, coinType, addresses[node][coinType] = a);
        if (coinType != ETH_COIN) return;
        require(a.length == 20);
        emit AddrChanged(node, address(bytes20(a)));
    }

    function setText(bytes32 node, string calldata key, string calldata value) external authorised(node) {
        emit TextChanged(node, key, key, text[node][key] = value);
    }

    function setContenthash(bytes32 node, bytes calldata hash) external authorised(node) {
        emit ContenthashChanged(node, contenthash[node] = hash);
    }

    function setName(bytes32 node, string calldata newName) external authorised(node) {
        emit NameChanged(node, name[node] = newName);
    }

    function setApprovalForAll(address operator, bool approved) external {
        emit ApprovalForAll(msg.sender, operator, isApprovedForAll[msg.sender][operator] = approved);
    }

    function approve(bytes32 node, address delegate, bool approved) external {
        emit Approved(msg.sender, node, delegate, isApprovedFor[msg.sender][node][delegate] = approved);
    }

    function multicallWithNodeCheck(bytes32 nodehash, bytes[] calldata data) external returns (bytes[] memory results) {
        results = new bytes[](data.length);
        for (uint256 i; i < data.length; i++) {
            require(bytes32(data[i][4:36]) == nodehash, "multicall: All records must have a matching namehash");
            results[i] = Address.functionDelegateCall(address(this), data[i]);
        }
    }
}

/// Gives each account the node under addr.reverse that holds its primary name.
contract ReverseRegistrarStandIn {
    bytes32 private constant ADDR_REVERSE =
        keccak256(abi.encode(keccak256(abi.encode(0, keccak256("reverse"))), keccak256("addr")));

    Registry public immutable ens;
    address public immutable defaultResolver;
    address private immutable controller;

    event ReverseClaimed(address indexed addr, bytes32 indexed node);

    constructor(Registry registry, address resolver, address trustedController) {
        (ens, defaultResolver, controller) = (registry, resolver, trustedController);
    }

    function node(address addr) public pure returns (bytes32) {
        return subnode(ADDR_REVERSE, label(addr));
    }

    function claim(address owner) external returns (bytes32) {
        return claimForAddr(msg.sender, owner, defaultResolver);
    }

    function claimForAddr(address addr, address owner, address resolver) public returns (bytes32) {
        require(
            msg.sender == addr || msg.sender == controller || ens.isApprovedForAll(addr, msg.sender),
            "ReverseRegistrar: Caller is not a controller or authorised by address or the address itself"
        );
        emit ReverseClaimed(addr, node(addr));
        ens.setSubnodeRecord(ADDR_REVERSE, label(addr), owner, resolver, 0);
        return node(addr);
    }

    function setName(string calldata name) external returns (bytes32) {
        return setNameForAddr(msg.sender, msg.sender, defaultResolver, name);
    }

    function setNameForAddr(address addr, address owner, address resolver, string calldata name)
        public
        returns (bytes32 claimed)
    {
        PublicResolverStandIn(resolver).setName(claimed = claimForAddr(addr, owner, resolver), name);
    }

    function label(address addr) private pure returns (bytes32) {
        bytes memory digits = bytes(Strings.toHexString(addr));
        bytes32 hash;
        assembly {
            hash := keccak256(add(digits, 34), 40) // after the length and "0x"
        }
        return hash;
    }
}

/// Commit, wait a minute, register. Like the real one, it takes any label of three characters, normalised or not.
contract ControllerStandIn {
    struct Price {
        uint256 base;
        uint256 premium;
    }

    uint256 public constant minCommitmentAge = 60;
    uint256 public constant maxCommitmentAge = 1 days;
    uint256 public constant MIN_REGISTRATION_DURATION = 28 days;

    NameWrapperStandIn public immutable nameWrapper;
    ReverseRegistrarStandIn public immutable reverseRegistrar;
    Feed private immutable feed;
    mapping(bytes32 => uint256) public commitments;

    event NameRegistered(
        string name, bytes32 indexed label, address indexed owner, uint256 baseCost, uint256 premium, uint256 expires
    );
    event NameRenewed(string name, bytes32 indexed label, uint256 cost, uint256 expires);

    error CommitmentTooNew(bytes32 commitment);
    error CommitmentTooOld(bytes32 commitment);
    error UnexpiredCommitmentExists(bytes32 commitment);
    error NameNotAvailable(string name);
    error DurationTooShort(uint256 duration);
    error ResolverRequiredWhenDataSupplied();
    error InsufficientValue();

    constructor(NameWrapperStandIn wrapper, ReverseRegistrarStandIn reverse, Feed ethInDollars) {
        (nameWrapper, reverseRegistrar, feed) = (wrapper, reverse, ethInDollars);
    }

    function valid(string memory name) public pure returns (bool) {
        return characters(name) >= 3;
    }

    function available(string memory name) public view returns (bool) {
        return valid(name) && nameWrapper.registrar().available(uint256(keccak256(bytes(name))));
    }

    /// A year costs 640 dollars for three characters, 160 for four and 5 for more. There is never a premium.
    function rentPrice(string memory name, uint256 duration) public view returns (Price memory price) {
        uint256 length = characters(name);
        uint256 perSecond = length > 4 ? 158548959919 : length == 4 ? 5073566717402 : length == 3 ? 20294266869609 : 0;
        price.base = perSecond * duration * 1e8 / uint256(feed.latestAnswer());
    }

    function makeCommitment(
        string memory name,
        address owner,
        uint256 duration,
        bytes32 secret,
        address resolver,
        bytes[] memory data,
        bool reverseRecord,
        uint16 ownerControlledFuses
    ) public pure returns (bytes32) {
        require(data.length == 0 || resolver != address(0), ResolverRequiredWhenDataSupplied());
        bytes32 label = keccak256(bytes(name));
        return keccak256(abi.encode(label, owner, duration, secret, resolver, data, reverseRecord, ownerControlledFuses));
    }

    function commit(bytes32 commitment) external {
        require(commitments[commitment] + maxCommitmentAge < block.timestamp, UnexpiredCommitmentExists(commitment));
        commitments[commitment] = block.timestamp;
    }

    function register(
        string memory name,
        address owner,
        uint256 duration,
        bytes32 secret,
        address resolver,
        bytes[] memory data,
        bool reverseRecord,
        uint16 ownerControlledFuses
    ) external payable {
        uint256 cost = charge(name, duration);
        consume(name, makeCommitment(name, owner, duration, secret, resolver, data, reverseRecord, ownerControlledFuses));
        require(duration >= MIN_REGISTRATION_DURATION, DurationTooShort(duration));
        uint256 expires = nameWrapper.registerAndWrapETH2LD(name, owner, duration, resolver, ownerControlledFuses);
        if (data.length > 0) {
            PublicResolverStandIn(resolver).multicallWithNodeCheck(subnode(ETH_NODE, keccak256(bytes(name))), data);
        }
        if (reverseRecord) reverseRegistrar.setNameForAddr(msg.sender, msg.sender, resolver, string.concat(name, ".eth"));
        emit NameRegistered(name, keccak256(bytes(name)), owner, cost, 0, expires);
        refund(cost);
    }

    function renew(string calldata name, uint256 duration) external payable {
        uint256 cost = charge(name, duration);
        uint256 expires = nameWrapper.renew(uint256(keccak256(bytes(name))), duration);
        refund(cost);
        emit NameRenewed(name, keccak256(bytes(name)), msg.value, expires);
    }

    function charge(string memory name, uint256 duration) private view returns (uint256 cost) {
        require(msg.value >= (cost = rentPrice(name, duration).base), InsufficientValue());
    }

    function refund(uint256 cost) private {
        if (msg.value > cost) payable(msg.sender).transfer(msg.value - cost);
    }

    function consume(string memory name, bytes32 commitment) private {
        require(commitments[commitment] + minCommitmentAge <= block.timestamp, CommitmentTooNew(commitment));
        require(commitments[commitment] + maxCommitmentAge > block.timestamp, CommitmentTooOld(commitment));
        require(available(name), NameNotAvailable(name));
        delete commitments[commitment];
    }

    /// Code points: every byte of UTF-8 but those that continue one.
    function characters(string memory name) private pure returns (uint256 count) {
        for (uint256 i; i < bytes(name).length; i++) {
            if (bytes(name)[i] & 0xc0 != 0x80) count++;
        }
    }
}
