local names = {}

function names.numbered(stem: string, number: number, is_padded: boolean, separator: string): string
	local joint = if separator == "space" then " " elseif separator == "dash" then "-" else ""
	return stem .. joint .. string.format(if is_padded then "%03d" else "%d", number)
end

return names
