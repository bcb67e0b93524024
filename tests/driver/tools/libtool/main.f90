call count
call count
end
