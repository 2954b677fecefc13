// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {EnumerableSet} from "@openzeppelin/contracts/utils/structs/EnumerableSet.sol";
import {PermitToken, StethStandIn, WstethStandIn} from "./lido.sol";

/// A request is an NFT, and can be claimed once Lido has finalised it. Each finalisation is a checkpoint.
contract WithdrawalQueueStandIn is ERC721("Lido: stETH Withdrawal NFT", "unstETH") {
    using EnumerableSet for EnumerableSet.UintSet;

    struct WithdrawalRequestStatus {
        uint256 amountOfStETH;
        uint256 amountOfShares;
        address owner;
        uint256 timestamp;
        bool isFinalized;
        bool isClaimed;
    }

    struct PermitInput {
        uint256 value;
        uint256 deadline;
        uint8 v;
        bytes32 r;
        bytes32 s;
    }

    uint256 public constant MIN_STETH_WITHDRAWAL_AMOUNT = 100;
    uint256 public constant MAX_STETH_WITHDRAWAL_AMOUNT = 1000 ether;
    StethStandIn public immutable STETH;
    WstethStandIn public immutable WSTETH;

    uint256 public getLastRequestId;
    uint256 public getLastFinalizedRequestId;
    uint256 public unfinalizedStETH;
    uint256[] private checkpoints; // the first request of each
    mapping(uint256 => WithdrawalRequestStatus) private requests;
    mapping(address => EnumerableSet.UintSet) private owned;

    event WithdrawalRequested(
        uint256 indexed requestId,
        address indexed requestor,
        address indexed owner,
        uint256 amountOfStETH,
        uint256 amountOfShares
    );
    event WithdrawalsFinalized(
        uint256 indexed from, uint256 indexed to, uint256 amountOfETHLocked, uint256 sharesToBurn, uint256 timestamp
    );
    event WithdrawalClaimed(
        uint256 indexed requestId, address indexed owner, address indexed receiver, uint256 amountOfETH
    );

    error RequestAmountTooSmall(uint256 _amountOfStETH);
    error RequestAmountTooLarge(uint256 _amountOfStETH);
    error InvalidRequestId(uint256 _requestId);
    error InvalidRequestIdRange(uint256 startId, uint256 endId);
    error RequestIdsNotSorted();
    error RequestNotFoundOrNotFinalized(uint256 _requestId);
    error RequestAlreadyClaimed(uint256 _requestId);
    error NotOwner(address _sender, address _owner);
    error InvalidHint(uint256 _hint);
    error ArraysLengthMismatch(uint256 _firstArrayLength, uint256 _secondArrayLength);
    error ZeroRecipient();
    error CantSendValueRecipientMayHaveReverted();

    constructor(WstethStandIn wrapper, uint256 pastRequests) {
        (WSTETH, STETH) = (wrapper, wrapper.stETH());
        getLastRequestId = getLastFinalizedRequestId = pastRequests;
        checkpoints.push(1);
    }

    function requestWithdrawals(uint256[] calldata _amounts, address _owner)
        public
        returns (uint256[] memory requestIds)
    {
        requestIds = new uint256[](_amounts.length);
        for (uint256 i; i < _amounts.length; i++) {
            STETH.transferFrom(msg.sender, address(this), checked(_amounts[i]));
            requestIds[i] = enqueue(_amounts[i], _owner);
        }
    }

    function requestWithdrawalsWstETH(uint256[] calldata _amounts, address _owner)
        public
        returns (uint256[] memory requestIds)
    {
        requestIds = new uint256[](_amounts.length);
        for (uint256 i; i < _amounts.length; i++) {
            WSTETH.transferFrom(msg.sender, address(this), _amounts[i]);
            requestIds[i] = enqueue(checked(WSTETH.unwrap(_amounts[i])), _owner);
        }
    }

    function requestWithdrawalsWithPermit(uint256[] calldata _amounts, address _owner, PermitInput calldata _permit)
        external
        returns (uint256[] memory requestIds)
    {
        redeem(STETH, _permit);
        return requestWithdrawals(_amounts, _owner);
    }

    function requestWithdrawalsWstETHWithPermit(
        uint256[] calldata _amounts,
        address _owner,
        PermitInput calldata _permit
    ) external returns (uint256[] memory requestIds) {
        redeem(WSTETH, _permit);
        return requestWithdrawalsWstETH(_amounts, _owner);
    }

    /// Only Lido may. No request is ever discounted here, so the share rate is unused.
    function finalize(uint256 _lastRequestIdToBeFinalized, uint256 /* _maxShareRate */ ) external payable {
        require(msg.sender == address(STETH), "AccessControl: account is missing role");
        (uint256 first, uint256 last) = (getLastFinalizedRequestId + 1, _lastRequestIdToBeFinalized);
        require(first <= last && last <= getLastRequestId, InvalidRequestId(last));
        uint256 shares;
        for (uint256 id = first; id <= last; id++) {
            requests[id].isFinalized = true;
            unfinalizedStETH -= requests[id].amountOfStETH;
            shares += requests[id].amountOfShares;
        }
        checkpoints.push(first);
        getLastFinalizedRequestId = last;
        emit WithdrawalsFinalized(first, last, msg.value, shares, block.timestamp);
    }

    function claimWithdrawal(uint256 _requestId) external {
        claim(_requestId, hintFor(_requestId), msg.sender);
    }

    function claimWithdrawals(uint256[] calldata _requestIds, uint256[] calldata _hints) external {
        claimWithdrawalsTo(_requestIds, _hints, msg.sender);
    }

    function claimWithdrawalsTo(uint256[] calldata _requestIds, uint256[] calldata _hints, address _recipient) public {
        require(_recipient != address(0), ZeroRecipient());
        require(_requestIds.length == _hints.length, ArraysLengthMismatch(_requestIds.length, _hints.length));
        for (uint256 i; i < _requestIds.length; i++) {
            claim(_requestIds[i], _hints[i], _recipient);
        }
    }

    function getWithdrawalRequests(address _owner) external view returns (uint256[] memory requestsIds) {
        return owned[_owner].values();
    }

    function getWithdrawalStatus(uint256[] calldata _requestIds)
        external
        view
        returns (WithdrawalRequestStatus[] memory statuses)
    {
        statuses = new WithdrawalRequestStatus[](_requestIds.length);
        for (uint256 i; i < _requestIds.length; i++) {
            statuses[i] = requests[known(_requestIds[i])];
        }
    }

    function getClaimableEther(uint256[] calldata _requestIds, uint256[] calldata _hints)
        external
        view
        returns (uint256[] memory claimableEthValues)
    {
        claimableEthValues = new uint256[](_requestIds.length);
        for (uint256 i; i < _requestIds.length; i++) {
            WithdrawalRequestStatus storage request = requests[known(_requestIds[i])];
            if (!request.isFinalized || request.isClaimed) continue;
            require(_hints[i] == hintFor(_requestIds[i]), InvalidHint(_hints[i]));
            claimableEthValues[i] = request.amountOfStETH;
        }
    }

    function getLastCheckpointIndex() external view returns (uint256) {
        return checkpoints.length;
    }

    function findCheckpointHints(uint256[] calldata _requestIds, uint256 _firstIndex, uint256 _lastIndex)
        external
        view
        returns (uint256[] memory hintIds)
    {
        require(_firstIndex != 0 && _lastIndex <= checkpoints.length, InvalidRequestIdRange(_firstIndex, _lastIndex));
        hintIds = new uint256[](_requestIds.length);
        for (uint256 i; i < _requestIds.length; i++) {
            require(i == 0 || _requestIds[i - 1] <= _requestIds[i], RequestIdsNotSorted());
            uint256 hint = hintFor(known(_requestIds[i]));
            if (_firstIndex <= hint && hint <= _lastIndex) hintIds[i] = hint;
        }
    }

    function redeem(PermitToken token, PermitInput calldata permit) private {
        token.permit(msg.sender, address(this), permit.value, permit.deadline, permit.v, permit.r, permit.s);
    }

    function checked(uint256 amount) private pure returns (uint256) {
        require(amount >= MIN_STETH_WITHDRAWAL_AMOUNT, RequestAmountTooSmall(amount));
        require(amount <= MAX_STETH_WITHDRAWAL_AMOUNT, RequestAmountTooLarge(amount));
        return amount;
    }

    function known(uint256 id) private view returns (uint256) {
        require(id != 0 && id <= getLastRequestId, InvalidRequestId(id));
        return id;
    }

    /// Checkpoints count from 1, and 0 is for a request that is still waiting.
    function hintFor(uint256 id) private view returns (uint256 hint) {
        if (id > getLastFinalizedRequestId) return 0;
        while (hint < checkpoints.length && checkpoints[hint] <= id) hint++;
    }

    function enqueue(uint256 amount, address owner) private returns (uint256 id) {
        if (owner == address(0)) owner = msg.sender;
        uint256 shares = STETH.getSharesByPooledEth(amount);
        requests[id = ++getLastRequestId] = WithdrawalRequestStatus(amount, shares, owner, block.timestamp, false, false);
        unfinalizedStETH += amount;
        emit WithdrawalRequested(id, msg.sender, owner, amount, shares);
        _mint(owner, id);
    }

    function claim(uint256 id, uint256 hint, address recipient) private {
        WithdrawalRequestStatus storage request = requests[id];
        require(request.isFinalized, RequestNotFoundOrNotFinalized(id));
        require(!request.isClaimed, RequestAlreadyClaimed(id));
        require(request.owner == msg.sender, NotOwner(msg.sender, request.owner));
        require(hint == hintFor(id), InvalidHint(hint));
        request.isClaimed = true;
        emit WithdrawalClaimed(id, msg.sender, recipient, request.amountOfStETH);
        _burn(id);
        (bool paid,) = recipient.call{value: request.amountOfStETH}("");
        require(paid, CantSendValueRecipientMayHaveReverted());
    }

    function _update(address to, uint256 id, address operator) internal override returns (address from) {
        from = super._update(to, id, operator);
        owned[from].remove(id);
        if (to != address(0)) owned[requests[id].owner = to].add(id);
    }
}
